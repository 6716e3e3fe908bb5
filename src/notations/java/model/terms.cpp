#include "notations/java/model/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "engine/notation.hpp"
#include "notations/java/machine/endings.hpp"
#include "support/nesting.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t longest_term = 4000;
constexpr int deepest_term = 100;

bool is_numeric(const TermPointer& term) { return term->kind == 'J' || term->kind == 'D'; }
bool is_logical(const TermPointer& term) { return term->kind == 'Z' || term->kind == 'T'; }

class TermParser {
 public:
  TermParser(Runtime& runtime, std::string_view text) : runtime_(runtime), rest_(trim(text)) {}

  TermPointer run() {
    if (rest_.size() > longest_term) fail("it is too long");
    TermPointer term = binary(0);
    if (!rest_.empty()) fail(quoted_text(rest_) + " is not expected");
    return term;
  }

 private:
  [[noreturn]] static void fail(const std::string& fault, const std::string& way_out = {}) {
    throw InputError({}, fault, way_out);
  }
  static TermPointer make(Term term) { return std::make_shared<const Term>(std::move(term)); }

  [[nodiscard]] std::string_view word() const {
    std::size_t length = 0;
    while (length < rest_.size()) {
      const std::size_t more = rest_[length] == '$' ? 1 : word_character_length(rest_.substr(length));
      if (more == 0) break;
      length += more;
    }
    return rest_.substr(0, length);
  }
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return taken;
  }
  bool accept(std::string_view token) {
    if (is_ascii_letter(token[0]) ? word() != token : !rest_.starts_with(token)) return false;
    if ((token == "-" && rest_.starts_with("->")) ||
        (token == "<" && (rest_.starts_with("<->") || rest_.starts_with("<>"))))
      return false;
    take(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}' is missing", token));
  }

  TermPointer binary(std::size_t level) {
    static const std::vector<std::vector<std::string_view>> levels{
        {"<->"},    {"->"},         {"||"}, {"&&"}, {"U", "W", "V"}, {"==", "!="}, {"<=", ">=", "<", ">"},
        {"+", "-"}, {"*", "/", "%"}};
    if (level == levels.size()) return unary();
    TermPointer left = binary(level + 1);
    for (;;) {
      const auto op = std::ranges::find_if(levels[level], [&](std::string_view token) { return accept(token); });
      if (op == levels[level].end()) return left;
      const bool groups_right = *op == "->" || is_ascii_letter(op->front());
      left = combine(*op, level, left, binary(groups_right ? level : level + 1));
    }
  }

  static TermPointer combine(std::string_view op, std::size_t level, const TermPointer& a, const TermPointer& b) {
    const bool are_numbers = is_numeric(a) && is_numeric(b);
    const bool fits = level <= 4 ? is_logical(a) && is_logical(b)
                                 : are_numbers || (level == 5 && a->kind == b->kind && a->kind != 'T');
    if (!fits) fail(fmt::format("the two sides of '{}' do not fit it", op));
    const char kind = level == 4 || a->kind == 'T' || b->kind == 'T' ? 'T'
                      : level <= 6                                   ? 'Z'
                      : a->kind == 'D' || b->kind == 'D'             ? 'D'
                                                                     : 'J';
    return make({op, kind, {a, b}});
  }

  TermPointer unary() {
    const Nesting nesting(depth_, deepest_term, [&] { fail(nested_past(deepest_term)); });
    return prefixed();
  }

  TermPointer prefixed() {
    for (const std::string_view op : {"[]", "<>", "!"}) {
      if (!accept(op)) continue;
      const TermPointer operand = op == "!" ? unary() : binary(5);
      if (!is_logical(operand)) fail(fmt::format("'{}' needs a condition", op));
      return make({op, op == "!" ? operand->kind : 'T', {operand}});
    }
    if (accept("-")) {
      const TermPointer operand = unary();
      return combine("-", 7, make({"number", 'J'}), operand);
    }
    TermPointer term = primary();
    for (;;) {
      if (accept(".")) {
        term = member(term, take(word().size()));
      } else if (term->kind == 'L' && accept("[")) {
        const TermPointer index = binary(0);
        expect("]");
        if (term->type == nullptr || term->type->element == 0 || index->kind != 'J')
          fail("only an array has elements, by integers");
        term = reading("element", term->type->fields.front(), {term, index});
      } else {
        return term;
      }
    }
  }

  TermPointer primary() {
    if (accept("(")) {
      TermPointer inner = binary(0);
      expect(")");
      return inner;
    }
    if (accept("true")) return make({.op = "number", .bits = 1});
    if (accept("false")) return make({"number"});
    if (accept("null")) return make({"null", 'L'});
    if (rest_.starts_with('"')) {
      const std::size_t end = rest_.find('"', 1);
      if (end == std::string_view::npos) fail("a string has no end");
      return make({.op = "text", .kind = 'L', .text = std::string(take(end + 1).substr(1, end - 1))});
    }
    if (word().empty()) fail(rest_.empty() ? "it ends too early" : quoted_text(rest_) + " is not expected");
    return is_digit(rest_[0]) ? number() : static_field();
  }

  TermPointer number() {
    const std::string digits = replace_all(take(rest_.find_first_not_of("0123456789_.") == std::string_view::npos
                                                    ? rest_.size()
                                                    : rest_.find_first_not_of("0123456789_.")),
                                           "_", "");
    accept("L");
    if (const auto whole = parse_integer(digits))
      return make({.op = "number", .kind = 'J', .bits = static_cast<Slot>(*whole)});
    double value = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end) fail(quoted_text(digits) + " is not a number");
    return make({.op = "number", .kind = 'D', .bits = std::bit_cast<Slot>(value)});
  }

  // A class may be named by any end of its name, and the main class need not be named.
  [[nodiscard]] std::vector<std::string> classes_called(const std::string& name) const {
    std::vector<std::string> found;
    for (const std::string& type : runtime_.program->user_classes) {
      const std::string full = replace_all(dotted(type), "$", ".");
      if (full == name) return {type};
      if (full.ends_with("." + name)) found.push_back(type);
    }
    return found;
  }

  TermPointer static_field() {
    const Class* owner = &runtime_.load(runtime_.program->main_class);
    const std::string_view first = word();
    std::vector<std::string> candidates;
    for (std::string path;;) {
      const std::string_view name = take(word().size());
      const Field* field = owner != nullptr ? owner->find_field(name) : nullptr;
      if (field != nullptr && field->is(flag::is_static)) return reading("static", *field, {});
      if (!accept(".")) {
        if (candidates.size() > 1)
          fail(fmt::format("several classes are called {}", quoted_text(path)), "add its package");
        if (owner == nullptr) fail(fmt::format("{} is no static field or class of the program", quoted_text(first)));
        fail(fmt::format("{} has no static field {}", dotted(owner->name), quoted_text(name)),
             did_you_mean(name, names_of(owner->statics_type->layout)));
      }
      path += (path.empty() ? "" : ".") + std::string(name);
      candidates = classes_called(path);
      owner = candidates.size() == 1 ? &runtime_.load(candidates.front()) : nullptr;
    }
  }

  static std::vector<std::string> names_of(std::span<const Field* const> fields) {
    std::vector<std::string> names;
    for (const Field* field : fields) {
      if (!field->is(flag::is_synthetic)) names.emplace_back(field->name);
    }
    return names;
  }

  TermPointer member(const TermPointer& object, std::string_view name) {
    if (name == "get" && accept("(") && accept(")") && (object->kind != 'L' || object->op == "field")) return object;
    if (object->type == nullptr) fail(fmt::format("only an object can have {}", quoted_text(name)));
    if (rest_.starts_with('(')) fail("a property cannot call a method", "name the field that holds the value");
    if (object->type->element != 0 && name == "length") return make({"length", 'J', {object}});
    const Field* field = object->type->find_field(name);
    if (field == nullptr || field->is(flag::is_static)) {
      fail(fmt::format("{} has no field {}", source_name(object->type->descriptor()), quoted_text(name)),
           did_you_mean(name, names_of(object->type->layout)));
    }
    return reading("field", *field, {object});
  }

  // A box or an atomic variable stands for its value.
  TermPointer reading(std::string_view op, const Field& field, std::vector<TermPointer> operands) {
    const char kind = field.kind == 'L' || field.kind == 'Z'   ? field.kind
                      : field.kind == 'F' || field.kind == 'D' ? 'D'
                                                               : 'J';
    const bool is_flag = field.owner->name == "java/util/concurrent/atomic/AtomicBoolean";
    const Class* type = kind == 'L' ? &runtime_.type_of(field.descriptor) : nullptr;
    const TermPointer term = make({op, is_flag ? 'Z' : kind, std::move(operands), type, &field});
    const Field* value = type != nullptr && type->is_jdk() ? type->find_field("value") : nullptr;
    const bool is_box = value != nullptr && (value->kind != 'L' || type->package() == "java/util/concurrent/atomic");
    const bool is_tested_for_null =
        (rest_.starts_with("==") || rest_.starts_with("!=")) && trim(rest_.substr(2)).starts_with("null");
    return is_box && !is_tested_for_null ? reading("field", *value, {term}) : term;
  }

  Runtime& runtime_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

TermPointer parse_term(Runtime& runtime, const std::string& text) {
  try {
    return TermParser(runtime, text).run();
  } catch (const InputError& error) {
    engine::fail_in_expression(text, error);
  } catch (const Unsupported& unsupported) {
    engine::fail_in_expression(text, InputError({}, unsupported.what));
  }
}

}  // namespace hanrei::java

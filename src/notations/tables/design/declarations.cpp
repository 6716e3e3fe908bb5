#include "notations/tables/design/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "notations/tables/design/parser.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr Integer most_elements = 4096;
constexpr Interval widest_range{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};

Integer constant_of(std::string_view text, const Place& place, const Scope& scope) {
  return Parser(scope, {std::string(text), place}).constant();
}

void add_dimension(Type& type, std::size_t at, std::string_view text, const Place& place, const Scope& scope) {
  const Integer size = constant_of(text, place, scope);
  if (size < 1 || size > most_elements || size * static_cast<Integer>(type.elements()) > most_elements) {
    throw InputError(place, fmt::format("an array has 1 to {} elements", with_commas(most_elements)));
  }
  type.dimensions.insert(type.dimensions.begin() + static_cast<std::ptrdiff_t>(at), static_cast<std::uint32_t>(size));
}

void take_trailing_dimensions(std::string_view& text, Type& type, const Place& place, const Scope& scope) {
  const std::size_t at = type.dimensions.size();
  while (text.ends_with(']') && text.rfind('[') > 0 && contains(text, "[")) {
    const std::size_t open = text.rfind('[');
    add_dimension(type, at, text.substr(open + 1, text.size() - open - 2), place, scope);
    text = trim(text.substr(0, open));
  }
}

// "array[3] of", "array 3 of", "[3] of"
bool take_leading_dimension(std::string_view& text, Type& type, const Place& place, const Scope& scope) {
  const std::size_t of = text.find(" of ");
  std::string_view size = text.substr(0, of);
  if (of == std::string_view::npos || !(remove_prefix(size, {"array", "Array"}) || size.starts_with('['))) return false;
  if (remove_prefix(size, {"["})) remove_suffix(size, {"]"});
  add_dimension(type, type.dimensions.size(), size, place, scope);
  text = trim(text.substr(of + 4));
  return true;
}

std::optional<DomainRef> read_range(std::string_view text, const Place& place, const Scope& scope) {
  for (const std::string_view dots : {"...", "..", "~", "〜"}) {
    const std::size_t at = text.find(dots);
    if (at == std::string_view::npos || contains(text, ",")) continue;
    const Interval range{constant_of(text.substr(0, at), place, scope),
                         constant_of(text.substr(at + dots.size()), place, scope)};
    if (range.min > range.max) throw InputError(place, fmt::format("the range {}..{} is empty", range.min, range.max));
    if (!widest_range.contains(range)) throw InputError(place, "a range must lie within that of 32-bit integers");
    return range_domain(range);
  }
  return std::nullopt;
}

DomainRef read_list(std::string_view text, const Place& place, const Scope& scope) {
  const std::vector<std::string> items = list_items(text);
  if (items.size() > Domain::longest_list)
    throw InputError(place, fmt::format("a list has at most {} values", Domain::longest_list), "use a range");
  if (std::set(items.begin(), items.end()).size() < items.size()) throw InputError(place, "a value is listed twice");
  const auto is_number = [&](const std::string& item) {
    const auto tokens = scope.symbols.lexer().tokens(item);
    return std::ranges::all_of(tokens,
                               [&](const Token& token) {
                                 return token.kind != Token::Kind::word ||
                                        std::get_if<Symbols::Constant>(scope.symbols.find(token.text)) != nullptr;
                               }) &&
           std::ranges::any_of(tokens, [](const Token& token) {
             return token.kind == Token::Kind::word || token.kind == Token::Kind::number;
           });
  };
  const bool are_numbers = std::ranges::all_of(items, is_number);
  if (items.empty() || (items.size() == 1 && !are_numbers && !text.starts_with('{'))) {
    throw InputError(place, quoted_text(text) + " is not a type",
                     "write bool, a range such as 0..9, or a list such as red, green");
  }
  if (!are_numbers) {
    for (const std::string& item : items) scope.symbols.add_value_name(item);
    return names_domain(items);
  }
  std::vector<Integer> numbers;
  numbers.reserve(items.size());
  for (const std::string& item : items) numbers.push_back(constant_of(item, place, scope));
  const bool counts_up =
      std::ranges::adjacent_find(numbers, [](Integer a, Integer b) { return a >= b || a != b - 1; }) == numbers.end();
  const Interval range{numbers.front(), numbers.back()};
  return counts_up && widest_range.contains(range) ? range_domain(range) : numbers_domain(std::move(numbers));
}

// The type in a row, with any dimensions that were written after the name, as in C.
std::pair<Text, Type> read_declaration(const Record& record, std::string_view column, const Scope& scope) {
  const Text name = record.required("name");
  Type type = read_type(record.required(column), scope);
  std::string_view bare = name.text;
  Type outer;
  take_trailing_dimensions(bare, outer, name.place, scope);
  for (std::size_t i = 0; i < outer.dimensions.size(); ++i)
    add_dimension(type, i, std::to_string(outer.dimensions[i]), name.place, scope);
  return {{single_line(bare), name.place}, type};
}

void flatten_list(const std::string& text, std::vector<std::string>& items, std::size_t depth) {
  for (const std::string& item : list_items(text)) {
    if (depth > 0 && (item.starts_with('[') || item.starts_with('{'))) {
      flatten_list(item, items, depth - 1);
    } else {
      items.push_back(item);
    }
  }
}

std::vector<Integer> read_initial(const Text& text, const Text& type_text, const Type& type, const Scope& scope) {
  const bool starts_true =
      type.domain->kind == Domain::Kind::boolean && lower_ascii(type_text.text).starts_with("true");
  std::vector<Integer> values(type.elements(), starts_true ? 1 : type.domain->stored.min);
  if (text.text.empty() || (is_dash(text.text) && !type.domain->find(text.text))) return values;
  std::vector<std::string> items;
  flatten_list(text.text, items, type.dimensions.size());
  if (items.size() != 1 && items.size() != values.size()) {
    throw InputError(text.place, fmt::format("there are {} for {}", counted(items.size(), "initial value"),
                                             counted(values.size(), "element")));
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto named = type.domain->find(items[i]);
    const auto value =
        named ? named->min
              : Parser(scope, {items[i], text.place}).stored(*type.domain, guarded::integer_overflow).constant();
    if (!value) {
      throw InputError(
          text.place,
          fmt::format("the initial value {} is not a constant in {}", quoted_text(items[i]), type.domain->show()),
          "change the value or the type");
    }
    values[i] = *value;
  }
  if (items.size() == 1) std::ranges::fill(values, values.front());
  return values;
}

// Each is a name and its value. One may use another that is declared further down.
void declare_in_order_of_use(std::span<const std::pair<Text, Text>> constants, const Scope& scope) {
  std::map<std::string, std::vector<std::size_t>> waiting_for;
  for (const auto& [name, value] : constants) waiting_for[name.text];
  const auto is_pending = [&](const Token& token) {
    return token.kind == Token::Kind::word && waiting_for.contains(token.text);
  };
  std::vector<std::size_t> ready(constants.size());
  std::iota(ready.begin(), ready.end(), 0);
  for (std::size_t next = 0; next < ready.size(); ++next) {
    const auto& [name, value] = constants[ready[next]];
    const auto tokens = scope.symbols.lexer().tokens(value.text);
    if (const auto pending = std::ranges::find_if(tokens, is_pending); pending != tokens.end()) {
      waiting_for[pending->text].push_back(ready[next]);
      continue;
    }
    if (value.text.empty()) throw InputError(value.place, "the constant has no value", "fill it in, or set it with -D");
    scope.symbols.declare(name,
                          Symbols::Constant{{Parser(scope, value).constant(), Parser(scope, value).term().is_truth}});
    std::ranges::copy(waiting_for.extract(name.text).mapped(), std::back_inserter(ready));
  }
  for (const auto& [name, value] : constants) {
    if (waiting_for.contains(name.text))
      throw InputError(value.place, "the constant " + quoted_text(name.text) + " depends on itself");
  }
}

}  // namespace

std::size_t Type::elements() const {
  return std::accumulate(dimensions.begin(), dimensions.end(), std::size_t{1}, std::multiplies{});
}

Type read_type(const Text& text, const Scope& scope) {
  Type type;
  std::string_view rest = text.text;
  while (take_leading_dimension(rest, type, text.place, scope)) {
  }
  take_trailing_dimensions(rest, type, text.place, scope);
  if (rest.starts_with('(') && rest.find(')') + 1 == rest.size()) rest = trim(rest.substr(1, rest.size() - 2));
  const std::string key = key_of(rest);
  if (is_one_of(key, {"bool", "boolean", "false,true", "true,false", "真偽", "真偽値", "論理型", "論理値"})) {
    type.domain = boolean_domain();
  } else if (const auto range = read_range(rest, text.place, scope)) {
    type.domain = *range;
  } else {
    type.domain = read_list(rest, text.place, scope);
  }
  return type;
}

void declare_constants(std::span<const Record> records, std::span<const std::string> definitions, const Scope& scope) {
  std::vector<std::pair<Text, Text>> pending;
  std::vector<std::string> names;
  for (const Record& record : records) {
    pending.emplace_back(record.required("name"), record["value"]);
    names.push_back(pending.back().first.text);
  }
  for (const std::string& definition : definitions) {
    const std::string text = normalize(definition);
    const std::size_t sign = text.find('=');
    const std::string_view name = trim(std::string_view(text).substr(0, sign));
    const auto found = std::ranges::find(names, name);
    const Place place{"-D " + definition};
    if (sign == std::string::npos) throw InputError(place, "expected NAME=VALUE");
    if (found == names.end())
      throw InputError(place, quoted_text(name) + " is not in the Constants table", did_you_mean(name, names));
    pending[found - names.begin()].second = {text.substr(sign + 1), place};
  }
  declare_in_order_of_use(pending, scope);
}

void declare_variables(std::span<const Record> records, Design& design, Symbols& symbols) {
  const Scope scope{design, symbols};
  ErrorCollector errors;
  for (const Record& record : records) {
    errors.attempt([&] {
      const auto [name, type] = read_declaration(record, "type", scope);
      std::vector<Integer> initial = read_initial(record["initial"], record["type"], type, scope);
      const std::uint32_t id = design.add_variable(
          {name.text, Variable::Role::declared, type.domain, type.dimensions, {}, std::move(initial)}, name.place);
      symbols.declare(name, Symbols::StateVariable{id});
    });
  }
  errors.throw_if_any();
}

void declare_environment(std::span<const Record> records, Design& design, Symbols& symbols) {
  ErrorCollector errors;
  for (const Record& record : records) {
    errors.attempt([&] {
      const auto [name, type] = read_declaration(record, "values", {design, symbols});
      symbols.declare(name,
                      Symbols::EnvironmentVariable{static_cast<std::uint32_t>(design.inputs.size()), type.dimensions});
      for (std::size_t i = 0; i < type.elements(); ++i) {
        design.add_input(element_name(name.text, type.dimensions, i), Input::Role::environment, type.domain);
      }
    });
  }
  errors.throw_if_any();
}

}  // namespace hanrei::tables

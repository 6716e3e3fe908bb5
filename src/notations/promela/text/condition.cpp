#include "notations/promela/text/condition.hpp"

#include "notations/promela/text/infix.hpp"
#include "support/nesting.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Kind = Token::Kind;
// No value is a fault of arithmetic, which matters only where the value does.
using Value = std::optional<guarded::Integer>;

class Condition {
 public:
  Condition(Tokens tokens, const Token& directive, const Sources& sources)
      : tokens_(std::move(tokens)), sources_(sources) {
    tokens_.push_back({Kind::end, "", directive.at});
  }

  bool holds() {
    const Value value = choice();
    if (tokens_[next_].kind != Kind::end) unexpected();
    if (!value) sources_.fail(tokens_[next_], "the condition divides by zero, or overflows");
    return value != 0;
  }

 private:
  bool accept(std::string_view symbol) {
    const bool found = tokens_[next_].is(symbol);
    next_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void unexpected() const {
    const Token& token = tokens_[next_];
    sources_.fail(token, token.kind == Kind::end ? "the condition is incomplete"
                                                 : quoted_text(token.text) + " cannot stand here in a condition");
  }

  template <typename Read>
  Value nested(const Read& read) {
    constexpr int deepest = 200;
    const Nesting nesting(depth_, deepest, [&] { sources_.fail(tokens_[next_], nested_past(deepest)); });
    return read();
  }

  Value choice() {
    const Value condition = junction("||");
    if (!accept("?")) return condition;
    const Value then = nested([&] { return choice(); });
    if (!accept(":")) unexpected();
    const Value otherwise = nested([&] { return choice(); });
    return !condition ? condition : condition != 0 ? then : otherwise;
  }

  Value junction(std::string_view symbol) {
    const auto operand = [&] { return symbol == "||" ? junction("&&") : operation(0); };
    const auto truth = [](Value value) { return value ? Value(value != 0) : value; };
    Value left = operand();
    while (accept(symbol)) {
      const Value right = operand();
      left = truth(left && (left != 0) != (symbol == "||") ? right : left);
    }
    return left;
  }

  Value operation(int least_precedence) {
    Value left = unary();
    for (const Infix* infix = infix_of(tokens_[next_]); infix != nullptr && infix->precedence >= least_precedence;
         infix = infix_of(tokens_[next_])) {
      ++next_;
      left = apply(infix->op, left, operation(infix->precedence + 1));
    }
    return left;
  }

  static Value apply(guarded::Operator op, Value a, Value b) { return a && b ? calculate(op, *a, *b) : std::nullopt; }

  Value unary() {
    using enum guarded::Operator;
    const auto operand = [&] { return nested([&] { return unary(); }); };
    if (accept("!")) return apply(equal, operand(), 0);
    if (accept("!!")) return apply(not_equal, operand(), 0);
    if (accept("-")) return apply(subtract, 0, operand());
    if (accept("~")) return apply(subtract, -1, operand());
    if (accept("+")) return operand();
    if (accept("(")) {
      const Value inner = nested([&] { return choice(); });
      if (!accept(")")) unexpected();
      return inner;
    }
    const Token& token = tokens_[next_];
    const Value value = token.kind == Kind::name ? 0 : value_of(token);
    if (!value) unexpected();
    ++next_;
    return value;
  }

  Tokens tokens_;
  const Sources& sources_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

bool condition_holds(std::span<const Token> line, Macros& macros, const Sources& sources) {
  Tokens tokens;
  for (std::size_t i = 1; i < line.size(); ++i) {
    tokens.push_back(line[i]);
    if (!line[i].is("defined")) continue;
    const std::size_t parentheses = i + 1 < line.size() && line[i + 1].is("(") ? 1 : 0;
    const std::size_t name = i + 1 + parentheses;
    if (name + parentheses >= line.size() || line[name].kind != Kind::name ||
        (parentheses > 0 && !line[name + 1].is(")")))
      sources.fail(line[i], "'defined' needs the name of a macro", "write defined(NAME)");
    tokens.back() = {Kind::number, macros.find(line[name].text) ? "1" : "0", line[i].at};
    i = name + parentheses;
  }
  return Condition(macros.expand(tokens), line[0], sources).holds();
}

}  // namespace hanrei::promela

#include "notations/tables/design/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "notations/tables/design/fault.hpp"
#include "notations/tables/layout/cell_line.hpp"
#include "support/nesting.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using guarded::Operator;

constexpr int deepest_nesting = 200;
constexpr std::uint32_t deepest_tree = 1000;
constexpr std::size_t largest_expression = 50'000;

struct Infix {
  std::string_view symbol;
  Operator op;
  int precedence;
};

constexpr int ordering = 4;
// As in C. In a condition, a single "=" can only mean "==".
constexpr auto infixes = std::to_array<Infix>({{"|", Operator::bit_or, 0},
                                               {"^", Operator::bit_xor, 1},
                                               {"&", Operator::bit_and, 2},
                                               {"==", Operator::equal, 3},
                                               {"=", Operator::equal, 3},
                                               {"!=", Operator::not_equal, 3},
                                               {"<", Operator::less, ordering},
                                               {"<=", Operator::less_equal, ordering},
                                               {">", Operator::greater, ordering},
                                               {">=", Operator::greater_equal, ordering},
                                               {"<<", Operator::shift_left, 5},
                                               {">>", Operator::shift_right, 5},
                                               {"+", Operator::add, 6},
                                               {"-", Operator::subtract, 6},
                                               {"*", Operator::multiply, 7},
                                               {"/", Operator::divide, 7},
                                               {"%", Operator::remainder, 7}});

const Infix* infix_of(const Token& token) {
  const auto* found = std::ranges::find_if(infixes, [&](const Infix& infix) { return token.is(infix.symbol); });
  return found == infixes.end() ? nullptr : found;
}

[[noreturn]] void too_large(const Place& place) {
  throw TooComplex(place,
                   fmt::format("the expression is past the limit of {} parts, or {} in a chain",
                               with_commas(largest_expression), with_commas(deepest_tree)),
                   "split it with a variable");
}

}  // namespace

Expr within_limits(Expr expression, const Place& place) {
  if (expression->size > largest_expression || expression->depth > deepest_tree) too_large(place);
  return expression;
}

Parser::Parser(const Scope& scope, Text text, Parser* outer)
    : scope_(scope),
      text_(std::move(text)),
      tokens_(scope.symbols.lexer().tokens(text_.text)),
      typing_(text_.place, [&scope] { return scope.visible_names(); }),
      root_(outer == nullptr ? this : outer->root_) {
  root_->tokens_read_ += tokens_.size();
  if (root_->tokens_read_ > largest_expression) too_large(text_.place);
}

Term Parser::term() {
  Term result = choice();
  expect_end();
  within_limits(result.value, text_.place);
  return result;
}

Expr Parser::condition() { return guarded::all_of({typing_.number(term())}); }

Term Parser::state_term() {
  Term result = term();
  if (result.is_literal) std::ignore = typing_.number(result);
  for_each_part(result.value, [&](const Expr& part) {
    if (part->form != guarded::Form::local) return;
    throw InputError(
        text_.place,
        quoted_text(scope_.design.inputs[part->id].name) + " is an Environment variable, which has no value in a state",
        "copy it to a variable where it is read, and test that");
  });
  return result;
}

Expr Parser::state_condition() { return guarded::all_of({typing_.number(state_term())}); }

Integer Parser::constant() {
  const Expr value = typing_.number(term());
  if (const auto known = value.constant()) return *known;
  throw InputError(text_.place, quoted_text(text_.text) + " has no constant value",
                   "use numbers and constants, and do not divide by zero");
}

Expr Parser::stored(const Domain& domain, guarded::FaultId fault) {
  return within_limits(typing_.store(term(), domain, fault), text_.place);
}

Expr Parser::instance_of(const Machine& machine) {
  ++position_;
  const Variable& control = scope_.design.variables[machine.control];
  const Expr instance = element(machine.name, control.dimensions, Fault{Fault::Form::index, machine.control}.id());
  expect_end();
  return within_limits(instance, text_.place);
}

Assignment Parser::assignment() {
  const std::string name = tokens_[position_++].text;
  const Symbols::Symbol* symbol = scope_.symbols.find(name);
  if (symbol == nullptr && scope_.parameter(name) == nullptr) (void)typing_.number(literal_term(name));
  const auto* declared = std::get_if<Symbols::StateVariable>(symbol);
  if (declared == nullptr || scope_.parameter(name) != nullptr) {
    throw InputError(text_.place, quoted_text(name) + " cannot be assigned", "only the names in Variables can");
  }
  const Variable& variable = scope_.design.variables[declared->id];
  const Expr index =
      within_limits(element(name, variable.dimensions, Fault{Fault::Form::index, declared->id}.id()), text_.place);
  const guarded::FaultId out_of_range = Fault{Fault::Form::value, declared->id}.id();
  if (accept("=")) return {declared->id, index, stored(*variable.domain, out_of_range)};

  const bool is_update = peek().kind == Token::Kind::symbol && is_one_of(peek().text, {"+=", "-=", "*=", "/=", "%="});
  const Infix* infix = infix_of({peek().kind, peek().text.substr(0, 1)});
  const bool is_step = (peek().is("+") || peek().is("-")) && tokens_[position_ + 1].is(peek().text);
  if (infix == nullptr || (!is_update && !is_step)) unexpected("'='");
  position_ += is_step ? 2 : 1;
  const Expr operand = is_step ? 1 : typing_.number(term());
  expect_end();
  const Expr old = typing_.number(stored_term(scope_.design.read(declared->id, index), variable.domain));
  return {declared->id, index,
          within_limits(typing_.store({binary(infix->op, old, operand)}, *variable.domain, out_of_range), text_.place)};
}

template <typename Read>
Term Parser::nested(const Read& read) {
  const Nesting nesting(root_->depth_, deepest_nesting, [&] {
    throw TooComplex(text_.place, nested_past(deepest_nesting),
                     root_ == this ? "" : "does a phrase of the Glossary refer to itself?");
  });
  return read();
}

Term Parser::choice() {
  Term first = implication();
  if (!accept("?")) return first;
  const Expr condition = typing_.number(first);
  const Term then = nested([&] { return choice(); });
  expect(":");
  return typing_.either(condition, then, nested([&] { return choice(); }));
}

Term Parser::implication() {
  Term premise = junction(false);
  if (!accept("implies")) return premise;
  return {guarded::any_of({negation(typing_.number(premise)), typing_.number(nested([&] { return implication(); }))}),
          true};
}

Term Parser::junction(bool is_conjunction) {
  const auto operand = [&] { return is_conjunction ? negated() : junction(true); };
  const std::string_view symbol = is_conjunction ? "and" : "or";
  Term first = operand();
  if (!peek().is(symbol)) return first;
  std::vector<Expr> operands{typing_.number(first)};
  while (accept(symbol)) operands.push_back(typing_.number(operand()));
  return {is_conjunction ? all_of(operands) : any_of(operands), true};
}

// "not" binds loosely, as it reads; "!" binds tightly, as in C.
Term Parser::negated() {
  if (!accept("not")) return operation(0);
  return {negation(typing_.number(nested([&] { return negated(); }))), true};
}

Term Parser::operation(int least_precedence) {
  Term left = unary();
  std::optional<Term> chained;  // the x of "1 <= x", should "<= 50" follow
  for (const Infix* infix = infix_of(peek()); infix != nullptr && infix->precedence >= least_precedence;
       infix = infix_of(peek())) {
    ++position_;
    const Term right = operation(infix->precedence + 1);
    if (chained && infix->precedence == ordering) {
      left = {guarded::all_of({left.value, typing_.compare(infix->op, *chained, right)}), true};
    } else if (is_comparison(infix->op)) {
      left = {typing_.compare(infix->op, left, right), true};
    } else {
      const Expr first = typing_.number(left);
      left = {binary(infix->op, first, typing_.number(right))};
    }
    chained = infix->precedence == ordering ? std::optional(right) : std::nullopt;
    within_limits(left.value, text_.place);
  }
  return left;
}

Term Parser::unary() {
  const auto operand = [&] { return typing_.number(nested([&] { return unary(); })); };
  if (accept("!")) return {negation(operand()), true};
  if (accept("-")) return {Expr(0) - operand()};
  if (accept("~")) return {Expr(-1) - operand()};
  if (accept("+")) return {operand()};
  return peek().is("not") ? negated() : primary();
}

Term Parser::primary() {
  if (accept("(")) {
    Term inner = nested([&] { return choice(); });
    expect(")");
    return inner;
  }
  const Token token = peek();
  if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) unexpected("a name or a number");
  ++position_;
  if (token.kind == Token::Kind::quoted) return literal_term(token.text);
  if (token.kind == Token::Kind::word) {
    const std::size_t after_word = position_;
    Term term = named(token.text);
    if (position_ == after_word) term.word = token.text;
    return term;
  }
  const bool is_hexadecimal = token.text.starts_with("0x");
  const std::string_view digits = std::string_view(token.text).substr(is_hexadecimal ? 2 : 0);
  Integer value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10).ec != std::errc{}) {
    throw InputError(text_.place, "the number " + quoted_text(token.text) + " is too large");
  }
  return {.value = value, .word = token.text};
}

Term Parser::named(const std::string& name) {
  const Design& design = scope_.design;
  if (const Input* parameter = scope_.parameter(name)) return stored_term(parameter->local, parameter->domain);
  if (const std::string lower = lower_ascii(name); lower == "true" || lower == "false")
    return {lower == "true" ? 1 : 0, true};
  if (name == "self" && scope_.machine != nullptr) return {design.inputs[scope_.machine->self].local};
  const Symbols::Symbol* symbol = scope_.symbols.find(name);
  if (symbol == nullptr) {
    const Text* meaning = scope_.symbols.is_value_name(name) ? nullptr : scope_.symbols.use_phrase(name);
    if (meaning != nullptr) return phrase(*meaning);
    if (peek().is("[") || peek().is(".") || peek().is("(")) (void)typing_.number(literal_term(name));
    return literal_term(name);
  }
  if (const auto* constant = std::get_if<Symbols::Constant>(symbol)) return constant->term;
  if (const auto* machine = std::get_if<Symbols::MachineName>(symbol))
    return machine_state(design.machines[machine->number]);
  if (const auto* declared = std::get_if<Symbols::StateVariable>(symbol)) {
    const Variable& variable = design.variables[declared->id];
    const Expr index = element(name, variable.dimensions, Fault{Fault::Form::index, declared->id}.id());
    return stored_term(design.read(declared->id, index), variable.domain);
  }
  const auto& environment = std::get<Symbols::EnvironmentVariable>(*symbol);
  const Expr index =
      element(name, environment.dimensions, Fault{Fault::Form::input_index, environment.first_input}.id());
  const auto input = [&](Integer element) { return Expr(design.inputs[environment.first_input + element].local); };
  return stored_term(pick(index, input), design.inputs[environment.first_input].domain);
}

// "M" is the machine's state, and "M.Idle" tests it.
Term Parser::machine_state(const Machine& machine) {
  const Variable& control = scope_.design.variables[machine.control];
  const Expr instance = element(machine.name, control.dimensions, Fault{Fault::Form::index, machine.control}.id());
  Term state = stored_term(scope_.design.read(machine.control, instance), control.domain);
  if (!accept(".")) return state;
  if (peek().kind == Token::Kind::symbol || peek().kind == Token::Kind::end) unexpected("a state");
  return {typing_.compare(Operator::equal, state, literal_term(tokens_[position_++].text)), true};
}

Term Parser::phrase(const Text& meaning) {
  return nested([&] { return Parser(scope_, {bare_guard(meaning.text), meaning.place}, this).term(); });
}

Expr Parser::element(const std::string& name, std::span<const std::uint32_t> dimensions, guarded::FaultId fault) {
  Expr flat = 0;
  for (const std::uint32_t size : dimensions) {
    if (!accept("["))
      throw InputError(text_.place, quoted_text(name) + " needs an index",
                       fmt::format("write {0}[0] to {0}[{1}]", name, size - 1));
    const Expr index = typing_.number(nested([&] { return choice(); }));
    expect("]");
    flat = (flat * size) + within(index, {0, Integer{size} - 1}, fault);
  }
  if (peek().is("["))
    throw InputError(text_.place,
                     quoted_text(name) + (dimensions.empty() ? " is not an array" : " has too many indices"));
  return flat;
}

bool Parser::accept(std::string_view symbol) {
  if (!peek().is(symbol)) return false;
  ++position_;
  return true;
}

void Parser::expect(std::string_view symbol) {
  if (!accept(symbol)) unexpected(quoted_text(symbol));
}

void Parser::expect_end() const {
  if (peek().kind != Token::Kind::end) unexpected("an operator or the end");
}

void Parser::unexpected(std::string_view wanted) const {
  throw InputError(text_.place,
                   fmt::format("expected {} in {}, but found {}", wanted, quoted_text(text_.text),
                               peek().kind == Token::Kind::end ? "nothing more" : quoted_text(peek().text)));
}

}  // namespace hanrei::tables

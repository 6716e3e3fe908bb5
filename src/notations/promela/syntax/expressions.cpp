#include "notations/promela/syntax/expressions.hpp"

#include <fmt/format.h>

#include "notations/promela/syntax/operands.hpp"
#include "notations/promela/text/infix.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Form = Term::Form;
using guarded::Operator;

constexpr std::uint32_t deepest_term = 1000;

// Precedence and grouping are SPIN's.
class Expressions {
 public:
  explicit Expressions(Reading& reading) : reading_(reading), tokens_(reading.tokens) {}

  Term implication() {
    const std::size_t start = tokens_.mark();
    Term left = junction(Form::disjunction);
    while (reading_.in_formula) {
      std::string premise = tokens_.recorded(start);
      const bool implies = tokens_.accept("->") || tokens_.accept("implies");
      if (!implies && !tokens_.accept("equivalent") && !accept_pair("<", "->")) break;
      left = joined(implies ? Form::implication : Form::equivalence, std::move(left), junction(Form::disjunction));
      left.text = std::move(premise);
    }
    return left;
  }

 private:
  bool accept_pair(std::string_view first, std::string_view second) {
    if (!is_pair(first, second)) return false;
    tokens_.take();
    tokens_.take();
    return true;
  }

  [[nodiscard]] bool is_pair(std::string_view first, std::string_view second) const {
    return reading_.in_formula && tokens_.peek().is(first) && tokens_.peek(1).is(second);
  }

  [[nodiscard]] Term within_limit(Term term) const {
    if (term.depth > deepest_term)
      tokens_.fail(tokens_.peek(),
                   fmt::format("the expression is past the limit of {} operators in a chain", deepest_term));
    return term;
  }

  [[nodiscard]] Term joined(Form form, Term left, Term right) const {
    return within_limit(term_of(form, std::move(left), std::move(right)));
  }

  Term junction(Form form) {
    const bool is_conjunction = form == Form::conjunction;
    std::vector<Term> operands;
    do {
      operands.push_back(is_conjunction ? temporal() : junction(Form::conjunction));
    } while (is_conjunction ? tokens_.accept("&&") || accept_pair("/", "\\")
                            : tokens_.accept("||") || accept_pair("\\", "/"));
    return operands.size() == 1 ? std::move(operands.front()) : make_term(form, std::move(operands));
  }

  Term temporal() {
    Term left = operation(0);
    while (reading_.in_formula) {
      const std::string_view word = tokens_.peek().text;
      const Form form = is_one_of(word, {"U", "until", "stronguntil"}) ? Form::until
                        : is_one_of(word, {"W", "weakuntil"})          ? Form::weak_until
                                                                       : Form::release;
      if (form == Form::release && !is_one_of(word, {"V", "release"})) break;
      tokens_.take();
      left = joined(form, std::move(left), operation(0));
    }
    return left;
  }

  [[nodiscard]] const Infix* next_infix() const {
    const bool is_other =
        is_pair("<", "->") || is_pair("/", "\\") || (tokens_.peek().is("-") && tokens_.at_line_break());
    return is_other ? nullptr : infix_of(tokens_.peek());
  }

  Term operation(int least_precedence) {
    Term left = unary();
    for (const Infix* infix = next_infix(); infix != nullptr && infix->precedence >= least_precedence;
         infix = next_infix()) {
      const Token symbol = tokens_.take();
      left = within_limit(binary_term(infix->op, std::move(left), operation(infix->precedence + 1)));
      if (is_division(infix->op)) left.fault = reading_.spec.add_fault({Fault::Form::division, symbol.at, {}});
    }
    return left;
  }

  std::optional<Form> accept_temporal_prefix() {
    if (!reading_.in_formula || reading_.find<Declared>(tokens_.peek().text) != nullptr) return std::nullopt;
    if (accept_pair("[", "]") || tokens_.accept("always")) return Form::always;
    if (accept_pair("<", ">") || tokens_.accept("eventually")) return Form::eventually;
    if (tokens_.accept("X") || tokens_.accept("next")) return Form::next;
    return std::nullopt;
  }

  Term unary() {
    const auto operand = [&] { return tokens_.nested([&] { return unary(); }); };
    if (tokens_.accept("!")) return term_of(Form::negation, operand());
    if (tokens_.accept("!!")) return term_of(Form::negation, term_of(Form::negation, operand()));
    if (tokens_.accept("-")) return binary_term(Operator::subtract, constant_term(0), operand());
    if (tokens_.accept("~")) return binary_term(Operator::subtract, constant_term(-1), operand());
    if (const auto form = accept_temporal_prefix()) return term_of(*form, tokens_.nested([&] { return operation(0); }));
    if (!tokens_.accept("(")) return read_operand(reading_);
    Term inner = tokens_.nested([&] { return parenthesized(); });
    tokens_.expect(")");
    return inner;
  }

  Term parenthesized() {
    Term first = implication();
    if (tokens_.accept("->")) first = term_of(Form::implication, std::move(first), implication());
    if (first.form != Form::implication || (reading_.in_formula && !tokens_.peek().is(":"))) return first;
    tokens_.expect(":");
    Term choice = term_of(Form::conditional, std::move(first.operands[0]), std::move(first.operands[1]), implication());
    if (choice.operands[0].form != Form::constant) return choice;
    return std::move(choice.operands[choice.operands[0].value != 0 ? 1 : 2]);
  }

  Reading& reading_;
  TokenStream& tokens_;
};

void append_spelled_out(std::vector<Term>& terms, Term term) {
  if (term.form != Form::record) {
    terms.push_back(std::move(term));
    return;
  }
  std::ranges::move(term.operands, std::back_inserter(terms));
}

// Items with commas between them; the rest of the list may instead stand in parentheses.
std::vector<Term> read_list(Reading& reading, const std::function<void(std::vector<Term>&)>& read_item) {
  TokenStream& tokens = reading.tokens;
  std::vector<Term> terms;
  do {
    read_item(terms);
  } while (tokens.accept(","));
  if (!tokens.at_line_break() && tokens.accept("(")) {
    std::ranges::move(tokens.nested([&] { return read_list(reading, read_item); }), std::back_inserter(terms));
    tokens.expect(")");
  }
  return terms;
}

void read_pattern(Reading& reading, std::vector<Term>& patterns) {
  TokenStream& tokens = reading.tokens;
  if (tokens.accept("(")) {
    std::ranges::move(tokens.nested([&] { return read_patterns(reading); }), std::back_inserter(patterns));
    tokens.expect(")");
    return;
  }
  if (tokens.accept("eval")) {
    tokens.expect("(");
    for (Term& value : tokens.nested([&] { return read_arguments(reading); }))
      patterns.push_back(term_of(Form::match, std::move(value)));
    tokens.expect(")");
    return;
  }
  const Token start = tokens.peek();
  const bool is_negative = tokens.accept("-");
  const auto* declared = reading.find<Declared>(tokens.peek().text);
  Term term = declared != nullptr ? term_for(reading, read_reference(reading, tokens.take(), *declared))
                                  : read_operand(reading);
  if (term.form == Form::constant) {
    patterns.push_back(term_of(Form::match, constant_term(is_negative ? -term.value : term.value)));
  } else if (!is_negative && (term.form == Form::wildcard || declared != nullptr)) {
    append_spelled_out(patterns, std::move(term));
  } else {
    tokens.fail(start, "a field is received into a variable, or matched with a constant",
                "to match a value, write eval(...)");
  }
}

}  // namespace

Term read_term(Reading& reading) { return Expressions(reading).implication(); }

void check_value(const Reading& reading, const Token& start, const Term& term, Allowed allowed) {
  const TokenStream& tokens = reading.tokens;
  if (term.form == Form::record) tokens.fail(start, "a whole record cannot stand here", "name one of its fields");
  if (term.form == Form::wildcard) tokens.fail(start, "'_' can be written to, but not read");
  if (term.form == Form::run && !allowed.run)
    tokens.fail(start, "'run' cannot stand here", "make it a statement, or assign it to a variable");
  if (term.form >= Form::is_empty && term.form <= Form::is_not_full && !allowed.probes && !reading.in_formula) {
    tokens.fail(start, "full, nfull, empty and nempty can be combined only by && and ||",
                "write nfull for !full and nempty for !empty, or compare len()");
  }
  if (term.form == Form::poll || term.form == Form::random_poll) return;
  const bool is_junction = term.form == Form::conjunction || term.form == Form::disjunction;
  const bool keeps_run = allowed.run && (term.form == Form::negation || term.form == Form::binary);
  Allowed inner{allowed.probes && is_junction, keeps_run};
  for (const Term& operand : term.operands) {
    check_value(reading, start, operand, inner);
    inner.run = inner.run && !operand.has(Form::run);
  }
}

Term read_value(Reading& reading, Allowed allowed) {
  const Token start = reading.tokens.peek();
  Term term = read_term(reading);
  check_value(reading, start, term, allowed);
  return term;
}

Integer read_constant(Reading& reading, std::string_view what, Interval range) {
  const Token start = reading.tokens.peek();
  Term term = read_term(reading);
  // SPIN takes a variable for its first value.
  if (term.form == Form::variable && reading.spec.variables[term.subject].initial.size() == 1)
    term = reading.spec.variables[term.subject].initial.front();
  if (term.form != Form::constant) reading.tokens.fail(start, fmt::format("{} must be a constant", what));
  if (!range.contains(term.value))
    reading.tokens.fail(start, fmt::format("{} must be from {} to {}, not {}", what, range.min, range.max, term.value));
  return term.value;
}

std::vector<Term> read_arguments(Reading& reading) {
  return read_list(reading, [&](std::vector<Term>& terms) {
    const Token start = reading.tokens.peek();
    Term term = read_term(reading);
    if (term.form != Form::record) check_value(reading, start, term, {});
    append_spelled_out(terms, std::move(term));
  });
}

std::vector<Term> read_patterns(Reading& reading) {
  return read_list(reading, [&](std::vector<Term>& patterns) { read_pattern(reading, patterns); });
}

FaultId use_channel(Reading& reading, const Token& start, const Term& channel) {
  if (channel.form != Form::variable || reading.spec.variables[channel.subject].type.kind != Scalar::Kind::channel)
    reading.tokens.fail(start, quoted_text(start.text) + " is not a channel", "declare it with 'chan'");
  const std::string name = quoted_text(reading.spec.variables[channel.subject].path.back().name);
  return reading.spec.add_fault(
      {Fault::Form::channel, start.at, name + " has no channel: it was never given one, or its process is gone"});
}

FaultId misfit_of(Reading& reading, const Token& start, std::size_t fields) {
  return reading.spec.add_fault(
      {Fault::Form::channel, start.at, "the messages of this channel do not have " + counted(fields, "field")});
}

void use_as_target(Reading& reading, const Token& start, const Term& target) {
  if (target.form == Form::variable) {
    reading.spec.variables[target.subject].is_assigned = true;
  } else if (target.form != Form::wildcard && target.form != Form::match) {
    reading.tokens.fail(start, "only a variable can be assigned to",
                        target.form == Form::record ? "assign the fields one by one" : "to compare, write ==");
  }
}

}  // namespace hanrei::promela

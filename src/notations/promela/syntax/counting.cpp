#include "notations/promela/syntax/counting.hpp"

#include <fmt/format.h>

#include "notations/promela/syntax/declarations.hpp"
#include "notations/promela/syntax/expressions.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using guarded::Operator;

constexpr Integer widest_single_choice = 32;

// Writes the statements of one loop.
struct Counter {
  Token start;
  Term variable;
  std::string name;

  [[nodiscard]] Statement implied(Statement::Form form, std::string text, std::vector<Term> terms = {}) const {
    return {.form = form, .start = start, .text = std::move(text), .terms = std::move(terms), .is_implicit = true};
  }
  [[nodiscard]] Statement set_to(Term value, std::string_view text) const {
    return implied(Statement::Form::assignment, fmt::format("{} = {}", name, text), {variable, std::move(value)});
  }
  [[nodiscard]] Statement compared(Operator op, Term bound, std::string_view text) const {
    return implied(Statement::Form::condition, fmt::format("{} {} {}", name, op == Operator::less ? "<" : "<=", text),
                   {binary_term(op, variable, std::move(bound))});
  }
  [[nodiscard]] Statement loop(Statement test, Sequence body, bool must_finish) const {
    body.insert(body.begin(), std::move(test));
    body.push_back(set_to(binary_term(Operator::add, variable, constant_term(1)), name + " + 1"));
    Sequence exit{implied(Statement::Form::jump, "break")};
    if (must_finish) exit.insert(exit.begin(), implied(Statement::Form::otherwise, "else"));
    Statement statement = implied(Statement::Form::repetition, "");
    statement.branches.push_back(std::move(exit));
    statement.branches.push_back(std::move(body));
    return statement;
  }
};

Reference read_named(Reading& reading) {
  const Token name = reading.tokens.expect_name("a variable");
  const auto* declared = reading.find<Declared>(name.text);
  if (declared == nullptr) reading.fail_on_unknown(name);
  return read_reference(reading, name, *declared);
}

Counter read_counter(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  const Token start = tokens.take();
  tokens.expect("(");
  tokens.start_recording();
  Term variable = term_for(reading, read_named(reading));
  for (const Term& scalar :
       variable.form == Term::Form::record ? std::span(variable.operands) : std::span(&variable, 1))
    use_as_target(reading, start, scalar);
  return {start, std::move(variable), tokens.recorded()};
}

struct Bound {
  Term value;
  std::string text;
};

std::pair<Bound, Bound> read_range(Reading& reading, const Counter& counter) {
  check_value(reading, counter.start, counter.variable, {});
  const auto bound_after = [&](std::string_view symbol) {
    reading.tokens.expect(symbol);
    reading.tokens.start_recording();
    Term value = read_value(reading);
    return Bound{std::move(value), reading.tokens.recorded()};
  };
  std::pair range{bound_after(":"), Bound{}};
  range.second = bound_after("..");
  reading.tokens.expect(")");
  const auto first = parse_integer(range.first.text);
  const auto last = parse_integer(range.second.text);
  if (first && last && *first > *last)
    reading.tokens.fail(counter.start, "the range is empty: its start is past its end");
  return range;
}

// Each message is received and sent again, so that the channel ends as it was.
Statement for_each_message(Reading& reading, const Counter& message, const Reference& source, Sequence& sequence,
                           Sequence body) {
  const Term channel = term_for(reading, source);
  const FaultId fault = use_channel(reading, source.name, channel);
  const Counter counter{message.start, add_hidden_counter(reading, message.start), "(for)"};
  std::vector<Term> terms = message.variable.operands;
  terms.insert(terms.begin(), channel);
  for (const Statement::Form form : {Statement::Form::send, Statement::Form::receive}) {
    const std::string text =
        fmt::format("{}{}{}", source.name.text, form == Statement::Form::send ? "!" : "?", message.name);
    Statement& statement = *body.insert(body.begin(), counter.implied(form, text, terms));
    statement.fault = fault;
    statement.misfit = misfit_of(reading, source.name, terms.size() - 1);
  }
  Term length = term_of(Term::Form::length, channel);
  length.fault = fault;
  sequence.push_back(counter.set_to(constant_term(0), "0"));
  return counter.loop(counter.compared(Operator::less, std::move(length), fmt::format("len({})", source.name.text)),
                      std::move(body), true);
}

}  // namespace

Statement read_for(Reading& reading, Sequence& sequence, const std::function<Sequence()>& read_body) {
  TokenStream& tokens = reading.tokens;
  const Counter counter = read_counter(reading);
  std::pair<Bound, Bound> range;
  if (tokens.accept("in")) {
    const Reference source = read_named(reading);
    tokens.expect(")");
    if (counter.variable.form == Term::Form::record)
      return for_each_message(reading, counter, source, sequence, read_body());
    const Integer last = Integer{source.declared->length} - 1;
    if (last < 0) tokens.fail(source.name, quoted_text(source.name.text) + " is not an array");
    range = {{constant_term(0), "0"}, {constant_term(last), std::to_string(last)}};
  } else {
    range = read_range(reading, counter);
  }
  sequence.push_back(counter.set_to(range.first.value, range.first.text));
  return counter.loop(counter.compared(Operator::less_equal, range.second.value, range.second.text), read_body(), true);
}

Statement read_select(Reading& reading, Sequence& sequence) {
  const Counter counter = read_counter(reading);
  const auto [first, last] = read_range(reading, counter);
  // SPIN makes it one step only if it looks simple in the text; otherwise it counts up, and others can see that.
  const auto is_plain = [](char c) { return is_ascii_letter(c) || is_digit(c); };
  const bool looks_simple = reading.tokens.calls.empty() && std::ranges::all_of(counter.name, is_plain) &&
                            std::ranges::all_of(first.text + last.text, is_digit);
  if (looks_simple && last.value.value - first.value.value <= widest_single_choice) {
    Statement choice = counter.implied(Statement::Form::selection, "");
    for (Integer value = first.value.value; value <= last.value.value; ++value)
      choice.branches.push_back({counter.set_to(constant_term(value), std::to_string(value))});
    return choice;
  }
  sequence.push_back(counter.set_to(first.value, first.text));
  return counter.loop(counter.compared(Operator::less, last.value, last.text), {}, false);
}

}  // namespace hanrei::promela

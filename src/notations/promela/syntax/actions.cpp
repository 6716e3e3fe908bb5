#include "notations/promela/syntax/actions.hpp"

#include "notations/promela/syntax/expressions.hpp"
#include "support/text.hpp"

namespace hanrei::promela {
namespace {

void read_print(Reading& reading, Statement& statement) {
  TokenStream& tokens = reading.tokens;
  statement.form = Statement::Form::print;
  statement.name = "\"%e\"";
  tokens.expect("(");
  const bool has_format = statement.start.is("printf");
  if (has_format) {
    if (tokens.peek().kind != Token::Kind::string) tokens.unexpected("a format in quotes");
    statement.name = tokens.take().text;
  }
  if (!has_format || tokens.accept(",")) statement.terms = read_arguments(reading);
  tokens.expect(")");
}

void read_message(Reading& reading, Term channel, Statement& statement) {
  TokenStream& tokens = reading.tokens;
  const Token symbol = tokens.take();
  statement.fault = use_channel(reading, statement.start, channel);
  statement.is_out_of_order = symbol.text.size() == 2;
  if (symbol.text.starts_with('!')) {
    statement.form = Statement::Form::send;

    const bool is_event = reading.spec.trace && reading.body == &*reading.spec.trace;
    statement.terms = is_event ? read_patterns(reading) : read_arguments(reading);
  } else {
    statement.form = Statement::Form::receive;
    statement.keeps_message = tokens.accept("<");
    statement.terms = read_patterns(reading);
    if (statement.keeps_message) tokens.expect(">");
    for (const Term& pattern : statement.terms) use_as_target(reading, symbol, pattern);
  }
  statement.misfit = misfit_of(reading, statement.start, statement.terms.size());
  statement.terms.insert(statement.terms.begin(), std::move(channel));
}

void assign(Reading& reading, Term target, Term value, Statement& statement) {
  const bool is_priority = statement.start.is("_priority") && target.form == Term::Form::priority;
  statement.form = is_priority ? Statement::Form::set_priority : Statement::Form::assignment;
  reading.spec.sets_priorities |= is_priority;
  if (!is_priority) use_as_target(reading, statement.start, target);
  statement.terms.push_back(is_priority ? std::move(target.operands[0]) : std::move(target));
  statement.terms.push_back(std::move(value));
}

// What starts with an expression.
void read_from_term(Reading& reading, Statement& statement) {
  TokenStream& tokens = reading.tokens;
  Term first = read_term(reading);
  const std::string_view next = tokens.peek().text;
  if (is_one_of(next, {"?", "??"}) || (is_one_of(next, {"!", "!!"}) && !tokens.at_line_break())) {
    read_message(reading, std::move(first), statement);
  } else if (tokens.accept("++") || tokens.accept("--")) {
    check_value(reading, statement.start, first, {});
    Term value = binary_term(guarded::Operator::add, first, constant_term(next == "++" ? 1 : -1));
    assign(reading, std::move(first), std::move(value), statement);
  } else if (!tokens.accept("=")) {
    check_value(reading, statement.start, first, {true, true});
    statement.terms.push_back(std::move(first));
  } else if (reading.find<Inline>(tokens.peek().text) != nullptr) {
    assign(reading, std::move(first), {}, statement);
    statement.terms.pop_back();
  } else {
    assign(reading, std::move(first), read_value(reading, {true, !statement.start.is("_priority")}), statement);
  }
}

}  // namespace

Statement read_action(Reading& reading, const Term* target) {
  TokenStream& tokens = reading.tokens;
  tokens.start_recording();
  Statement statement{.start = tokens.peek()};
  if (tokens.accept("else")) {
    statement.form = Statement::Form::otherwise;
  } else if (tokens.accept("assert")) {
    statement.form = Statement::Form::assertion;
    statement.terms.push_back(read_value(reading, {true, true}));
    statement.fault = reading.spec.add_fault({Fault::Form::assertion, statement.start.at, tokens.recorded()});
  } else if (tokens.accept("printf") || tokens.accept("printm")) {
    read_print(reading, statement);
  } else if (tokens.accept("set_priority")) {
    reading.spec.has_priorities = reading.spec.sets_priorities = true;
    statement.form = Statement::Form::set_priority;
    for (const std::string_view before : {"(", ","}) {
      tokens.expect(before);
      statement.terms.push_back(read_value(reading));
    }
    tokens.expect(")");
  } else if (tokens.accept("return")) {
    if (target == nullptr)
      tokens.fail(statement.start, "'return' needs an inline whose call is assigned to a variable");
    assign(reading, *target, read_value(reading, {true, true}), statement);
  } else {
    read_from_term(reading, statement);
  }
  statement.text = tokens.recorded();
  return statement;
}

}  // namespace hanrei::promela

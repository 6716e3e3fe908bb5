#include "notations/promela/syntax/operands.hpp"

#include <fmt/format.h>

#include <array>

#include "notations/promela/syntax/expressions.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Form = Term::Form;
using Word = std::pair<std::string_view, Form>;

constexpr auto bare_words = std::to_array<Word>({{"timeout", Form::timeout},
                                                 {"_pid", Form::own_pid},
                                                 {"_priority", Form::own_pid},
                                                 {"_nr_pr", Form::process_count},
                                                 {"_last", Form::last_pid},
                                                 {"np_", Form::no_progress},
                                                 {"_", Form::wildcard}});
constexpr auto functions = std::to_array<Word>({{"len", Form::length},
                                                {"empty", Form::is_empty},
                                                {"nempty", Form::is_not_empty},
                                                {"full", Form::is_full},
                                                {"nfull", Form::is_not_full},
                                                {"enabled", Form::enabled},
                                                {"pc_value", Form::location_number},
                                                {"get_priority", Form::priority}});

Term read_bare_word(Reading& reading, Form form) {
  const Token word = reading.tokens.take();
  if (form == Form::own_pid && !reading.proctype)
    reading.tokens.fail(word, fmt::format("{} has a value only in a process", word.text));
  if (form == Form::process_count && !reading.process_count_use) reading.process_count_use = word.at;
  reading.spec.reads_last_pid |= form == Form::last_pid;
  if (!word.is("_priority")) return term_of(form);
  reading.spec.has_priorities = true;
  return term_of(Form::priority, term_of(form));
}

Term read_function(Reading& reading, Form form) {
  TokenStream& tokens = reading.tokens;
  tokens.take();
  tokens.expect("(");
  const Token start = tokens.peek();
  Term term = term_of(form, tokens.nested([&] { return read_value(reading); }));
  tokens.expect(")");
  if (form <= Form::is_not_full) term.fault = use_channel(reading, start, term.operands[0]);
  reading.spec.has_priorities |= form == Form::priority;
  return term;
}

Term read_run(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  const Token keyword = tokens.take();
  if (!reading.proctype) tokens.fail(keyword, "only a process can run another");
  const Token name = tokens.expect_name("the name of a proctype");
  const auto* proctype = reading.find<ProctypeName>(name.text);
  if (proctype == nullptr) {
    std::vector<std::string> names;
    names.reserve(reading.spec.proctypes.size());
    for (const Proctype& known : reading.spec.proctypes) names.push_back(known.name);
    tokens.fail(name, "there is no proctype " + quoted_text(name.text), did_you_mean(name.text, names));
  }
  tokens.expect("(");
  Term term = make_term(
      Form::run, tokens.peek().is(")") ? std::vector<Term>{} : tokens.nested([&] { return read_arguments(reading); }));
  tokens.expect(")");
  term.subject = proctype->number;
  term.value = read_priority(reading);
  term.fault = reading.spec.add_fault({Fault::Form::too_many_processes, keyword.at, {}});
  reading.body->runs.push_back(term.subject);
  reading.late_checks.emplace_back([&spec = reading.spec, name, number = term.subject, given = term.operands.size()] {
    if (const std::size_t wanted = spec.proctypes[number].parameters.size(); given != wanted)
      spec.sources.fail(name,
                        fmt::format("{} takes {}, not {}", quoted_text(name.text), counted(wanted, "value"), given));
  });
  return term;
}

Term read_remote(Reading& reading, std::uint32_t proctype) {
  TokenStream& tokens = reading.tokens;
  tokens.take();
  std::vector<Term> operands;
  if (tokens.accept("[")) {
    operands.push_back(tokens.nested([&] { return read_value(reading); }));
    tokens.expect("]");
  }
  const bool is_label = tokens.accept("@");
  if (!is_label && !tokens.accept(":")) tokens.unexpected("'@' and a label, or ':' and a variable, of the process");
  const Token name = tokens.expect_name(is_label ? "a label" : "a variable");
  Proctype& target = reading.spec.proctypes[proctype];
  if (is_label) {
    target.watched_labels.emplace(name.text);
    reading.late_checks.emplace_back([&spec = reading.spec, &target, name] {
      if (target.labels.contains(name.text)) return;
      spec.sources.fail(name, fmt::format("{} has no label {}", quoted_text(target.name), quoted_text(name.text)),
                        did_you_mean(name.text, std::vector<std::string>(target.labels.begin(), target.labels.end())));
    });
  } else {
    const auto& locals = reading.locals[proctype];
    const auto declared = std::ranges::find(locals, name.text, &Declared::name);
    if (declared == locals.end()) {
      tokens.fail(name, fmt::format("{} has no variable {}", quoted_text(target.name), quoted_text(name.text)),
                  "it must be declared before this");
    }
    operands.insert(operands.begin(), term_for(reading, read_reference(reading, name, *declared)));
  }
  Term term = make_term(is_label ? Form::remote_label : Form::remote_variable, std::move(operands));
  term.subject = proctype;
  term.text = name.text;
  return term;
}

Term read_variable_or_poll(Reading& reading, const Declared& declared) {
  TokenStream& tokens = reading.tokens;
  const Token name = tokens.take();
  Term variable = term_for(reading, read_reference(reading, name, declared));
  if (!is_one_of(tokens.peek().text, {"?", "??"}) || !tokens.peek(1).is("[")) return variable;
  const Form form = tokens.take().is("?") ? Form::poll : Form::random_poll;
  tokens.take();
  std::vector<Term> operands = tokens.nested([&] { return read_patterns(reading); });
  tokens.expect("]");
  use_channel(reading, name, variable);
  const FaultId fault = reading.spec.add_fault(
      {Fault::Form::channel, name.at,
       quoted_text(name.text) + " cannot be polled: it does not exist, is a rendezvous, or has fewer fields"});
  operands.insert(operands.begin(), std::move(variable));
  Term poll = make_term(form, std::move(operands));
  poll.fault = fault;
  return poll;
}

}  // namespace

Integer read_priority(Reading& reading) {
  if (!reading.tokens.accept("priority")) return 1;
  reading.spec.has_priorities = true;
  const Token number = reading.tokens.peek();
  const Integer priority = value_of(number).value_or(-1);
  if (!byte_range.contains(priority)) reading.tokens.unexpected("a priority up to 255");
  reading.tokens.take();
  return priority;
}

Term read_operand(Reading& reading) {
  TokenStream& tokens = reading.tokens;
  const Token token = tokens.peek();
  if (token.kind == Token::Kind::number || token.kind == Token::Kind::character) {
    const auto value = value_of(token);
    if (!value || *value > std::numeric_limits<std::uint32_t>::max())
      tokens.fail(token, quoted_text(token.text) + " is not a number of 32 bits");
    tokens.take();
    return constant_term(*value);
  }
  if (token.kind != Token::Kind::name) tokens.unexpected("an expression");
  if (const auto* declared = reading.find<Declared>(token.text)) return read_variable_or_poll(reading, *declared);
  if (const auto* proctype = reading.find<ProctypeName>(token.text)) return read_remote(reading, proctype->number);
  if (const auto* name = reading.find<MtypeName>(token.text))
    return {.value = name->value, .subject = name->set, .text = std::string(tokens.take().text)};
  if (tokens.accept("true") || tokens.accept("skip")) return constant_term(1);
  if (tokens.accept("false")) return constant_term(0);
  if (token.is("run")) return read_run(reading);
  if (const auto* word = std::ranges::find(bare_words, token.text, &Word::first); word != bare_words.end())
    return read_bare_word(reading, word->second);
  if (const auto* word = std::ranges::find(functions, token.text, &Word::first); word != functions.end())
    return read_function(reading, word->second);
  if (is_keyword(token.text) || reading.lookup(token.text) != nullptr) tokens.unexpected("an expression");
  reading.fail_on_unknown(token);
}

}  // namespace hanrei::promela

#include "notations/tables/decisions/subjects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/parser.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {

using guarded::Operator;

bool Subjects::is_known(const std::string& name) const {
  return scope_.symbols.find(name) != nullptr || scope_.parameter(name) != nullptr || scope_.symbols.is_phrase(name);
}

bool Subjects::mentions_known(const std::string& text) const {
  return is_known(text) || std::ranges::any_of(scope_.symbols.lexer().tokens(text), [&](const Token& token) {
           return token.kind == Token::Kind::word && is_known(token.text);
         });
}

Subjects::Subject& Subjects::subject(const Text& name) {
  constexpr std::size_t shortest_telling_name = 3;
  const auto found = std::ranges::find(subjects_, name.text, [](const Subject& known) { return known.name.text; });
  if (found != subjects_.end()) return *found;
  const std::vector<std::string> declared = scope_.visible_names();
  if (code_points(name.text).size() >= shortest_telling_name && near_miss(name.text, declared))
    throw InputError(name.place, "unknown name " + quoted_text(name.text), did_you_mean(name.text, declared));
  return subjects_.emplace_back(Subject{name});
}

void Subjects::note(const Text& name, const ValueTest& test, bool is_open) {
  Subject& noted = subject(name);
  noted.is_open |= is_open || test.is_negated;
  for (const auto& bounds : test.choices) {
    for (const auto& [op, operand] : bounds) {
      noted.is_ordered |= op != Operator::equal && op != Operator::not_equal;
      noted.is_open |= op == Operator::not_equal;
      const auto term = term_of(operand);
      if (const auto constant = term && !term->names ? term->value.constant() : std::nullopt) {
        noted.numbers.push_back({*constant});
      } else if (const auto number = read_decimal(operand)) {
        noted.numbers.push_back(*number);
      } else if (term && !term->names) {
        noted.is_ordered = true;
        noted.numbers.insert(noted.numbers.end(), {{term->value->range.min}, {term->value->range.max}});
      } else if (std::ranges::count(noted.names, operand) == 0) {
        noted.names.push_back(operand);
      }
    }
  }
}

std::optional<Term> Subjects::term_of(const std::string& word) const {
  if (!mentions_known(word)) return std::nullopt;
  try {
    return Parser(scope_, {word, {}}).term();
  } catch (const InputError&) {  // it is reported when the entry is read
    return std::nullopt;
  }
}

bool Subjects::is_unknown_number(const std::vector<Token>& tokens, std::size_t at) const {
  const Token& token = tokens[at];
  if (token.kind != Token::Kind::word || is_known(token.text) || scope_.symbols.is_value_name(token.text) ||
      is_one_of(lower_ascii(token.text), {"true", "false", "null"}))
    return false;
  const auto is_number_beside = [&](std::size_t sign, std::size_t other) {
    if (tokens[sign].kind != Token::Kind::symbol) return false;
    if (is_one_of(tokens[sign].text, {"<", "<=", ">", ">=", "+", "-", "*", "/", "%", "+=", "-="})) return true;
    if (!is_one_of(tokens[sign].text, {"==", "!=", "="}) || other >= tokens.size()) return false;
    const auto term = term_of(tokens[other].text);
    return tokens[other].kind == Token::Kind::number || (term && !term->names && !term->is_truth);
  };
  return !tokens[at + 1].is("(") && (is_number_beside(at + 1, at + 2) || (at >= 2 && is_number_beside(at - 1, at - 2)));
}

void Subjects::note_words(const Text& expression, bool adds_new) {
  constexpr std::uint64_t most_borrowed_values = 64;
  const std::vector<Token> tokens = scope_.symbols.lexer().tokens(expression.text);
  const auto is_operand = [](const Token& token) {
    return token.kind != Token::Kind::symbol && token.kind != Token::Kind::end;
  };
  if (std::ranges::adjacent_find(
          tokens, [&](const Token& a, const Token& b) { return is_operand(a) && is_operand(b); }) != tokens.end())
    return;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const bool is_new =
        std::ranges::none_of(subjects_, [&](const Subject& known) { return known.name.text == tokens[at].text; });
    if (!is_unknown_number(tokens, at) || (is_new && !adds_new)) continue;
    Subject& noted = subject({tokens[at].text, expression.place});
    noted.is_ordered = true;
    for (const Token& token : tokens) {
      if (const auto number = read_decimal(token.text)) noted.numbers.push_back(*number);
      const auto term = token.kind == Token::Kind::word ? term_of(token.text) : std::nullopt;
      if (!term || term->names) continue;
      const Interval range = term->value->range;
      noted.more.insert({range.min, range.min + 1, range.max, range.max + 1});
      for (Integer value = range.min; range.size() <= most_borrowed_values && value < range.max; ++value)
        noted.more.insert(value);
    }
  }
}

// Each constant, and where there is an order, one value on either side of it.
std::vector<Integer> Subjects::points_of(Subject& subject) {
  for (const Decimal& number : subject.numbers) subject.places = std::max(subject.places, number.places);
  if (subject.places > 0) ++subject.places;  // there is a number between any two
  std::set<Integer> points = subject.more;
  for (const Decimal& number : subject.numbers) {
    const Integer point = number.with_places(subject.places);
    points.insert(point);
    if (subject.is_ordered || subject.is_open) points.insert({point - 1, point + 1});
  }
  if (points.empty()) points = {0, 1, 2};
  return {points.begin(), points.end()};
}

void Subjects::declare(std::span<const Parameter> positional, Event& event, Design& design) {
  for (std::size_t number = 0; number < subjects_.size(); ++number) {
    Subject& subject = subjects_[number];
    if (subject.is_ordered && !subject.names.empty()) {
      throw InputError(subject.name.place,
                       fmt::format("{} is compared as a number, but also with {}", quoted_text(subject.name.text),
                                   quoted_text(subject.names.front())),
                       "write numbers throughout, or declare its values in Environment");
    }
    std::vector<Integer> points;
    if (positional.size() == subjects_.size()) {
      subject.domain = positional[number].domain;
    } else if (subject.names.empty()) {
      points = points_of(subject);
      for (const Integer point : points) subject.names.push_back(Decimal{point, subject.places}.show());
      subject.domain = subject.places == 0 ? numbers_domain(points) : names_domain(subject.names);
    } else {
      for (const Decimal& value : subject.numbers) {
        if (std::ranges::count(subject.names, value.show()) == 0) subject.names.push_back(value.show());
      }
      if (subject.is_open || subject.names.size() == 1) subject.names.emplace_back(other_value);
      subject.domain = names_domain(subject.names);
    }
    event.parameters.push_back(design.add_input(subject.name.text, Input::Role::parameter, subject.domain));
    const Expr stored = design.inputs.back().local;
    subject.term = subject.places > 0 ? Term{pick(stored, [&](Integer position) { return Expr(points[position]); })}
                                      : stored_term(stored, subject.domain);
  }
}

Expr Subjects::holds(const Text& name, const ValueTest& test) const {
  const auto own = std::ranges::find(subjects_, name.text, [](const Subject& known) { return known.name.text; });
  const Term term = own == subjects_.end() ? Parser(scope_, name).term() : own->term;
  const int places = own == subjects_.end() ? 0 : own->places;
  const Typing typing(name.place, [this] { return scope_.visible_names(); });
  const auto operand_of = [&](const std::string& text) -> Term {
    if (term.names && (term.names->find(text) || !mentions_known(text))) return literal_term(text);
    const auto number = read_decimal(text);
    if (term.is_truth && !number)
      throw InputError(name.place, fmt::format("{} is no answer to {}", quoted_text(text), quoted_text(name.text)),
                       "write Y, N or -");
    if (number && number->places <= places) return {number->with_places(places)};
    Term value = Parser(scope_, {text, name.place}).term();
    if (places > 0) value.value = typing.number(value) * Decimal{1}.with_places(places);
    return value;
  };
  std::vector<Expr> choices;
  for (const auto& bounds : test.choices) {
    std::vector<Expr> parts;
    parts.reserve(bounds.size());
    for (const auto& [op, operand] : bounds) parts.push_back(typing.compare(op, term, operand_of(operand)));
    choices.push_back(all_of(parts));
  }
  return test.is_negated ? negation(any_of(choices)) : any_of(choices);
}

std::vector<Text> Subjects::described() const {
  std::vector<Text> texts;
  texts.reserve(subjects_.size());
  for (const Subject& subject : subjects_) {
    texts.push_back({fmt::format("{} ({})", quoted_text(subject.name.text),
                                 subject.names.empty() ? subject.domain->show() : listed(subject.names)),
                     subject.name.place});
  }
  return texts;
}

}  // namespace hanrei::tables

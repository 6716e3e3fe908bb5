#include "notations/tables/design/term.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using guarded::Operator;

// Beside something with named values, a word is one of those, even if a variable of another type has that name.
std::optional<Interval> as_name_in(const Domain& domain, const Term& term) {
  const bool has_same_type = !term.is_literal && term.names && term.names->names == domain.names;
  if (domain.kind != Domain::Kind::names || term.word.empty() || has_same_type) return std::nullopt;
  return domain.find(term.word);
}

std::string subject_of(const Term& term) { return term.word.empty() ? "this" : quoted_text(term.word); }

}  // namespace

Term literal_term(const std::string& word) { return {0, false, names_domain({word}), true, word}; }

Term stored_term(const Expr& stored, const DomainRef& domain) {
  switch (domain->kind) {
    case Domain::Kind::boolean: return {stored, true};
    case Domain::Kind::range: return {stored};
    case Domain::Kind::numbers:
      return {pick(stored, [&](Integer position) { return Expr(domain->numbers[position]); })};
    case Domain::Kind::names: break;
  }
  return {stored, false, domain};
}

std::string show(const Term& term, Integer value) {
  return term.names ? term.names->show(value) : term.is_truth ? boolean_domain()->show(value) : std::to_string(value);
}

Expr Typing::number(const Term& term) const {
  if (!term.names) return term.value;
  const std::string& first = term.names->names.front();
  if (term.is_literal) {
    throw InputError(place_, "unknown name " + quoted_text(first),
                     declared_().empty() ? "declare it in a Variables table" : did_you_mean(first, declared_()));
  }
  throw InputError(place_,
                   fmt::format("{} is one of {}, not a number or a truth value", subject_of(term), term.names->show()),
                   fmt::format("compare it, as in '{} == {}'", term.word.empty() ? "..." : term.word, first));
}

Expr Typing::renamed(const Term& term, const Domain& domain) const {
  if (!term.names) {
    throw InputError(place_, fmt::format("{} is not one of {}", term.word.empty() ? "a number" : quoted_text(term.word),
                                         domain.show()));
  }
  if (term.names->names == domain.names) return term.value;
  bool any_in_common = false;
  const Expr positions = pick(term.value, [&](Integer position) {
    const std::string& name = term.names->names[position];
    const auto found = domain.find(name);
    if (term.is_literal && !found) {
      if (domain.states) (void)domain.states->require({name, place_}, "this machine");
      throw InputError(place_, fmt::format("{} is not one of {}", quoted_text(name), domain.show()),
                       near_miss(name, domain.names)  ? did_you_mean(name, domain.names)
                       : near_miss(name, declared_()) ? did_you_mean(name, declared_())
                                                      : "");
    }
    any_in_common |= found.has_value();
    return Expr(found ? found->min : -1);
  });
  if (!any_in_common) {
    throw InputError(place_, fmt::format("{} is one of {}, and never one of {}", subject_of(term), term.names->show(),
                                         domain.show()));
  }
  return positions;
}

Expr Typing::compare_to_name(Operator op, const Term& subject, Interval named) const {
  if (named.min == named.max) return binary(op, subject.value, named.min);
  if (op != Operator::equal && op != Operator::not_equal) {
    throw InputError(place_, "a state with substates can be compared only with == or !=");
  }
  const Expr inside = guarded::all_of({binary(Operator::greater_equal, subject.value, named.min),
                                       binary(Operator::less_equal, subject.value, named.max)});
  return op == Operator::equal ? inside : negation(inside);
}

Expr Typing::compare(Operator op, const Term& left, const Term& right) const {
  const auto is_typed = [](const Term& term) { return term.names && !term.is_literal; };
  if (!is_typed(left) && !is_typed(right)) {
    const Expr first = number(left);
    return binary(op, first, number(right));
  }
  if (!is_typed(left)) return compare(mirrored(op), right, left);
  if (const auto named = as_name_in(*left.names, right)) return compare_to_name(op, left, *named);
  if (op != Operator::equal && op != Operator::not_equal && is_typed(right) &&
      left.names->names != right.names->names) {
    throw InputError(place_, "values of different lists have no order");
  }
  return binary(op, left.value, renamed(right, *left.names));
}

Term Typing::either(const Expr& condition, const Term& then, const Term& otherwise) const {
  if (!then.names || !otherwise.names) {
    return {conditional(condition, number(then), number(otherwise)), then.is_truth && otherwise.is_truth};
  }
  if (!then.is_literal || !otherwise.is_literal) {
    const Term& typed = then.is_literal ? otherwise : then;
    const Term& other = then.is_literal ? then : otherwise;
    if (other.is_literal || other.names->names == typed.names->names) {
      return {conditional(condition, renamed(then, *typed.names), renamed(otherwise, *typed.names)), false,
              typed.names};
    }
  }
  std::vector<std::string> names = then.names->names;
  for (const std::string& name : otherwise.names->names) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  const DomainRef both = names_domain(std::move(names));
  return {conditional(condition, then.value, renamed(otherwise, *both)), false, both,
          then.is_literal && otherwise.is_literal};
}

Expr Typing::store(const Term& term, const Domain& domain, guarded::FaultId fault) const {
  if (domain.kind == Domain::Kind::names) {
    const auto named = as_name_in(domain, term);
    return named ? named->min : within(renamed(term, domain), domain.stored, fault);
  }
  const Expr value = number(term);
  if (domain.kind != Domain::Kind::numbers) return within(value, domain.stored, fault);
  Expr position = -1;
  for (std::size_t i = domain.numbers.size(); i-- > 0;) {
    position = conditional(equal(value, domain.numbers[i]), static_cast<Integer>(i), position);
  }
  return within(position, domain.stored, fault);
}

}  // namespace hanrei::tables

#include "notations/promela/semantics/goals.hpp"

#include <fmt/format.h>

#include "notations/promela/semantics/claims.hpp"

namespace hanrei::promela {
namespace {

using engine::Formula;
using engine::Goal;
using Form = Term::Form;

// The same for terms that mean the same.
std::string key_of(const Term& term) {
  std::string key = fmt::format("({} {} {} {} {}", static_cast<int>(term.form), term.value, term.subject,
                                static_cast<int>(term.op), term.form == Form::remote_label ? term.text : "");
  for (const Term& operand : term.operands) key += key_of(operand);
  return key + ")";
}

bool is_temporal(const Term& term) {
  return term.form >= Form::always || std::ranges::any_of(term.operands, is_temporal);
}

class Formulas {
 public:
  Formulas(Predicates& predicates, const Sources& sources, const Property& property)
      : predicates_(predicates), sources_(sources), property_(property) {}

  Formula formula_of(const Term& term) {
    if (term.form == Form::constant) return term.value != 0 ? Formula() : !Formula();
    if (!is_temporal(term) && term.form != Form::implication && term.form != Form::equivalence) {
      const auto [predicate, is_positive] = predicates_.literal(term);
      return is_positive ? Formula(predicate) : !Formula(predicate);
    }
    std::vector<Formula> parts;
    parts.reserve(term.operands.size());
    for (const Term& operand : term.operands) parts.push_back(formula_of(operand));
    switch (term.form) {
      case Form::negation: return !parts[0];
      case Form::conjunction:
      case Form::disjunction: return junction(term.form, parts);
      case Form::implication: return implies(parts[0], parts[1]);
      case Form::equivalence: return equivalent(parts[0], parts[1]);
      case Form::always: return always(parts[0]);
      case Form::eventually: return eventually(parts[0]);
      case Form::next: return next(parts[0]);
      case Form::until: return until(parts[0], parts[1]);
      case Form::weak_until: return weak_until(parts[0], parts[1]);
      case Form::release: return release(parts[0], parts[1]);
      default:
        sources_.fail({.at = property_.at}, "a temporal formula is compared, or used as a number",
                      "combine formulas with !, &&, ||, -> and <->");
    }
  }

  // Of the implications that the formula asserts, not of those that it assumes.
  void add_premises(const Term& term, std::vector<engine::Premise>& premises) {
    if (term.form == Form::negation || term.form == Form::equivalence) return;
    const bool is_implication = term.form == Form::implication;
    if (is_implication) {
      const Term& premise = term.operands[0];
      premises.push_back({is_temporal(premise) ? formula_of(premise) : Formula(predicates_.add(premise)), term.text});
    }
    for (const Term& operand : std::span(term.operands).subspan(is_implication ? 1 : 0))
      add_premises(operand, premises);
  }

 private:
  // Balanced, since a long chain would be a deep formula.
  static Formula junction(Form form, std::span<const Formula> parts) {
    if (parts.size() == 1) return parts[0];
    const Formula left = junction(form, parts.first(parts.size() / 2));
    const Formula right = junction(form, parts.subspan(parts.size() / 2));
    return form == Form::conjunction ? left & right : left | right;
  }

  Predicates& predicates_;
  const Sources& sources_;
  const Property& property_;
};

void read_formula(const Property& property, const Term& term, Predicates& predicates, const Sources& sources,
                  Goal& goal) {
  if (term.has(Form::timeout)) {
    goal.reason = "'timeout' is not supported in a formula";
    return;
  }
  Formulas formulas(predicates, sources, property);
  goal.form = Goal::Form::temporal;
  goal.formula = formulas.formula_of(term);
  formulas.add_premises(term, goal.premises);
  if (term.form != Form::always || is_temporal(term.operands[0])) return;
  goal.form = Goal::Form::always;
  goal.predicate = predicates.add(term.operands[0]);
}

std::optional<Position> first_with(const System& system, bool LabelKinds::* kind) {
  for (const Graph& graph : system.graphs) {
    for (const Location& location : graph.locations) {
      if (location.labels.*kind) return location.at;
    }
  }
  return std::nullopt;
}

}  // namespace

engine::PredicateId Predicates::add(const Term& term) {
  const auto [entry, is_new] =
      numbers_.try_emplace(key_of(term), engine::PredicateId{static_cast<std::uint32_t>(system_.predicates.size())});
  if (is_new) system_.predicates.push_back(term);
  return entry->second;
}

std::pair<engine::PredicateId, bool> Predicates::literal(const Term& term) {
  if (term.form != Form::negation) return {add(term), true};
  const auto [predicate, is_positive] = literal(term.operands[0]);
  return {predicate, !is_positive};
}

void add_goals(System& system, const Budget& budget) {
  const Spec& spec = *system.spec;
  Predicates predicates(system);
  predicates.add({Form::at_rest});
  system.goals.push_back({Goal::Form::safety, "safety", "no failed assertion, run-time error or invalid end state"});
  for (const Property& property : spec.properties) {
    Goal& goal = system.goals.emplace_back(
        Goal{Goal::Form::unsupported, property.name, property.text, spec.sources.place_of(property.at)});
    goal.kind = engine::Kind::ltl;
    if (property.formula) {
      read_formula(property, *property.formula, predicates, spec.sources, goal);
    } else {
      read_claim(property.claim, predicates, spec.sources, budget, goal);
    }
  }
  const auto add = [&](std::string name, const std::string& statement, Position at, const Formula& formula) -> Goal& {
    while (std::ranges::count(system.goals, name, &Goal::name) > 0) name += "_labels";
    return system.goals.emplace_back(Goal{.form = Goal::Form::temporal,
                                          .name = name,
                                          .statement = statement,
                                          .place = spec.sources.place_of(at),
                                          .formula = formula});
  };
  if (const auto at = first_with(system, &LabelKinds::is_accept)) {
    const Formula accepting(predicates.add({Form::accepting}));
    add("acceptance", "no run passes an accept label for ever", *at, eventually(always(!accepting))).kind =
        engine::Kind::ltl;
  }
  if (const auto at = first_with(system, &LabelKinds::is_progress)) {
    const Formula idle(predicates.add({Form::no_progress}));
    Goal& goal =
        add("progress", "every endless run passes a progress label again and again", *at, always(eventually(!idle)));
    goal.kind = engine::Kind::livelock;
    goal.extends_runs = false;
  }
}

}  // namespace hanrei::promela

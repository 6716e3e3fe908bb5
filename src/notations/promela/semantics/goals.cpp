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
    if (!is_temporal(term) && term.form < Form::implication && term.form != Form::negation)
      return Formula(predicates_.add(term));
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

const Location* first_location(const System& system, const std::function<bool(const Location&)>& matches) {
  for (const Graph& graph : system.graphs) {
    if (const auto found = std::ranges::find_if(graph.locations, matches); found != graph.locations.end())
      return &*found;
  }
  return nullptr;
}

void add_label_goals(System& system, Predicates& predicates) {
  const Sources& sources = system.spec->sources;
  const auto add = [&](std::string name, const std::string& statement, bool LabelKinds::* kind,
                       const Formula& formula) -> Goal& {
    while (std::ranges::count(system.goals, name, &Goal::name) > 0) name += "_labels";
    const Location* first = first_location(system, [&](const Location& location) { return location.labels.*kind; });
    if (first == nullptr) system.only_on_request.insert(name);
    return system.goals.emplace_back(Goal{.form = Goal::Form::temporal,
                                          .name = name,
                                          .statement = statement,
                                          .place = first == nullptr ? Place{} : sources.place_of(first->at),
                                          .formula = formula,
                                          .kind = engine::Kind::ltl});
  };
  Goal& acceptance = add("acceptance", "no run passes an accept label for ever", &LabelKinds::is_accept,
                         eventually(always(!Formula(predicates.add({Form::accepting})))));
  const auto is_unseen = [](const Location& location) { return location.labels.is_accept && location.may_be_held; };
  if (const Location* unseen = first_location(system, is_unseen)) {
    acceptance.form = Goal::Form::unsupported;
    acceptance.reason =
        fmt::format("an accept label within an atomic sequence cannot be seen ({}); put it before the sequence",
                    sources.line_of(unseen->at));
  }
  Goal& progress = add("progress", "every endless run passes a progress label again and again",
                       &LabelKinds::is_progress, always(eventually(!Formula(predicates.add({Form::no_progress})))));
  progress.kind = engine::Kind::livelock;
  progress.extends_runs = false;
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
      read_claim(property.claim, predicates, spec, budget, goal);
    }
  }
  add_label_goals(system, predicates);
  for (const Term& condition : spec.conditions) system.conditions.push_back(predicates.add(condition));
}

}  // namespace hanrei::promela

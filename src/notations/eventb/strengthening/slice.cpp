#include "notations/eventb/strengthening/slice.hpp"

#include <algorithm>
#include <utility>

#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb::strengthening {
namespace {

class Slicer {
 public:
  Slicer(const Machine& machine, std::span<const std::string> kept) : dropped_(machine.disappeared) {
    std::ranges::copy_if(machine.variables, std::back_inserter(dropped_),
                         [&](const Symbol& variable) { return std::ranges::count(kept, variable.name) == 0; });
  }

  [[nodiscard]] bool is_dropped(const Symbol& variable) const { return std::ranges::count(dropped_, variable) > 0; }
  [[nodiscard]] bool sees_dropped(const Formula& formula) const {
    return std::ranges::any_of(dropped_, [&](const Symbol& variable) {
      return mentions(formula, variable.name) || mentions(formula, primed(variable).name);
    });
  }

  // False if a conjunct is lost.
  bool keep_conjuncts(std::vector<Labelled>& predicates) const {
    bool is_whole = true;
    for (Labelled& predicate : predicates) {
      std::vector<Formula> parts = conjuncts(predicate.formula);
      is_whole &= std::erase_if(parts, [&](const Formula& part) { return sees_dropped(part); }) == 0;
      predicate.formula = all_of(parts);
    }
    std::erase_if(predicates, [](const Labelled& predicate) { return predicate.formula->op == Op::truth; });
    return is_whole;
  }

  void abstract(Event& event, std::span<const Labelled> invariants) const {
    bool is_whole = keep_conjuncts(event.guards);
    Substitution after;
    for (const Action& action : std::exchange(event.actions, {})) is_whole &= add_action(event, action, after);
    event.refines.clear();
    event.witnesses.clear();
    for (const Labelled& invariant : invariants) {
      const Formula later = substitute(invariant.formula, after);
      if (!is_whole && !invariant.is_theorem && !same(later, invariant.formula))
        event.guards.push_back({std::string(complement_label), later, false, invariant.place, invariant.component});
    }
    std::erase_if(event.parameters, [&](const Symbol& parameter) {
      return std::ranges::none_of(event.guards,
                                  [&](const Labelled& guard) { return mentions(guard.formula, parameter.name); }) &&
             std::ranges::none_of(after, [&](const auto& entry) { return mentions(entry.second, parameter.name); });
    });
  }

 private:
  // Every action becomes deterministic, with its choice among the parameters. False if something is lost.
  bool add_action(Event& event, const Action& action, Substitution& after) const {
    const Assignment& assignment = action.assignment;
    const bool is_plain = assignment.kind == Assignment::Kind::becomes_equal;
    bool is_whole = true;
    Substitution choices;
    for (std::size_t i = 0; i < assignment.targets.size(); ++i) {
      const Symbol& target = assignment.targets[i];
      if (is_dropped(target)) continue;
      Formula value = is_plain ? assignment.values[i] : nullptr;
      if (!is_plain || sees_dropped(value)) {
        is_whole &= !is_plain;
        value = identifier(event.parameters.emplace_back(
            Symbol{target.name + "_after_" + std::to_string(event.parameters.size()), target.type}));
        choices[primed(target).name] = value;
      }
      after[target.name] = value;
      event.actions.push_back(
          {action.label, {Assignment::Kind::becomes_equal, {target}, {value}}, action.place, action.component});
    }
    if (is_plain || choices.empty()) return is_whole;
    std::vector<Labelled> condition{
        {action.label, substitute(before_after(assignment), choices), false, action.place, action.component}};
    is_whole &= keep_conjuncts(condition);
    event.guards.insert(event.guards.end(), condition.begin(), condition.end());
    return is_whole;
  }

  std::vector<Symbol> dropped_;
};

}  // namespace

Machine sliced(const Machine& machine, std::span<const std::string> variables) {
  std::vector<std::string> names;
  names.reserve(machine.variables.size());
  for (const Symbol& variable : machine.variables) names.push_back(variable.name);
  for (const std::string& name : variables) {
    if (std::ranges::count(names, name) == 0)
      throw InputError({}, "there is no variable called " + quoted_text(name), did_you_mean(name, names));
  }
  const Slicer slicer(machine, variables);
  Machine slice = machine;
  slice.abstract = nullptr;
  slice.disappeared.clear();
  slice.variants.clear();
  std::erase_if(slice.variables, [&](const Symbol& variable) { return slicer.is_dropped(variable); });
  slicer.keep_conjuncts(slice.invariants);
  for (Event& event : slice.events) slicer.abstract(event, slice.invariants);
  std::erase_if(slice.events, [](const Event& event) { return event.actions.empty() && !event.is_initialisation(); });
  return slice;
}

}  // namespace hanrei::eventb::strengthening

#include "notations/eventb/mutation/mutants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/mutation/rules.hpp"

namespace hanrei::eventb {
namespace {

// From the changed guard on, what was well-defined or a theorem may no longer be.
Event made_well_defined(Event event, std::size_t first_doubtful) {
  std::vector<Labelled> guards;
  const auto require = [&](const Formula& condition, const std::string& label, const Place& place) {
    for (const Formula& part : conjuncts(condition)) {
      const auto is_it = [&](const Labelled& guard) { return same(guard.formula, part); };
      if (part->op != Op::truth && std::ranges::none_of(guards, is_it))
        guards.push_back({label + "/WD", part, false, place});
    }
  };
  for (std::size_t i = 0; i < event.guards.size(); ++i) {
    const Labelled& guard = event.guards[i];
    if (guard.is_theorem) continue;
    if (i >= first_doubtful) require(well_definedness(guard.formula), guard.label, guard.place);
    guards.push_back(guard);
  }
  for (const Action& action : event.actions) require(well_definedness(action.assignment), action.label, action.place);
  event.guards = std::move(guards);
  return event;
}

// Sets that have the value in them. `old` is null if there is no value before.
std::vector<Variant> choices_around(const Formula& value, const Formula& old) {
  std::vector<Variant> all{{whole_set(value->type), "any value"}};
  const auto or_else = [&](const Formula& other, std::string_view rule) {
    const bool is_skip_again = old && all.size() > 1 && same(other, old);
    if (!same(other, value) && !is_skip_again) all.push_back({make(Op::extension, {value, other}), rule});
  };
  if (old) or_else(old, "may be skipped");
  if (value->type.is(Type::Kind::integer)) {
    or_else(make(Op::add, {value, number(1)}), "may be one more");
    or_else(make(Op::subtract, {value, number(1)}), "may be one less");
  } else if (value->type.is(Type::Kind::set)) {
    if (value->op != Op::empty_set) all.push_back({make(Op::power_set, {value}), "any subset"});
    for (const std::vector<Variant>& others : {subsets(value), supersets(value)}) {
      for (const Variant& other : others) {
        if (other.formula->op != Op::empty_set && !is_whole_set(other.formula)) or_else(other.formula, other.rule);
      }
    }
  }
  return all;
}

// The functions that f(x) ≔ v gives, for each v of the choice.
Formula changed_at(const Formula& function, const Formula& point, const Formula& choice) {
  const auto with = [&](const Formula& value) {
    return make(Op::overriding, {function, make(Op::extension, {make(Op::maplet, {point, value})})});
  };
  if (choice->op == Op::extension) return make(Op::extension, {with(choice->operands[0]), with(choice->operands[1])});
  Symbol value{"v", choice->type.element()};
  while (mentions(with(make(Op::apply, {function, point})), value.name) || mentions(choice, value.name))
    value.name += '0';
  return make_binder(Op::comprehension, {value},
                     {make(Op::member, {identifier(value), choice}), with(identifier(value))});
}

class Mutator {
 public:
  Mutator(std::size_t index, const Event& event, std::vector<Mutant>& mutants)
      : index_(index), event_(event), mutants_(mutants) {
    // An action for each variable, so that one can be changed alone.
    event_.actions.clear();
    for (const Action& action : event.actions) {
      const Assignment& whole = action.assignment;
      const bool is_split = whole.kind == Assignment::Kind::becomes_equal && whole.targets.size() > 1;
      for (std::size_t i = 0; i < (is_split ? whole.targets.size() : 1); ++i) {
        event_.actions.push_back(action);
        if (is_split) event_.actions.back().assignment = {whole.kind, {whole.targets[i]}, {whole.values[i]}};
      }
    }
  }

  void of_guards() {
    for (std::size_t i = 0; i < event_.guards.size(); ++i) {
      const Labelled& guard = event_.guards[i];
      if (guard.is_theorem) continue;
      for (const auto& [formula, rule] : weakenings(guard.formula)) {
        Event changed = event_;
        changed.guards[i].formula = formula;
        mutants_.push_back({index_,
                            made_well_defined(std::move(changed), i),
                            guard.label,
                            guard.place,
                            true,
                            to_text(guard.formula),
                            to_text(formula),
                            rule,
                            negated(guard.formula),
                            {},
                            formula->op == Op::truth});
      }
    }
  }

  void of_actions() {
    for (std::size_t i = 0; i < event_.actions.size(); ++i) {
      const Assignment& assignment = event_.actions[i].assignment;
      if (assignment.kind == Assignment::Kind::becomes_equal) {
        of_value(i);
        continue;
      }
      const Formula& value = assignment.values[0];
      const bool is_set = assignment.kind == Assignment::Kind::becomes_member;
      for (const auto& [formula, rule] : is_set ? supersets(value) : weakenings(value))
        add(i, {assignment.kind, assignment.targets, {formula}}, rule,
            is_set ? is_whole_set(formula) : formula->op == Op::truth);
    }
  }

 private:
  void add(std::size_t position, const Assignment& assignment, std::string_view rule, bool is_widest) {
    const Action& action = event_.actions[position];
    Event changed = event_;
    changed.actions[position].assignment = assignment;
    mutants_.push_back({index_, made_well_defined(std::move(changed), event_.guards.size()), action.label, action.place,
                        false, to_text(action.assignment), to_text(assignment), rule,
                        negated(before_after(action.assignment)),
                        assignment.targets.size() == 1 ? assignment.targets[0].name : "", is_widest});
  }

  void of_value(std::size_t position) {
    const Assignment& assignment = event_.actions[position].assignment;
    const Formula variable = identifier(assignment.targets[0]);
    const auto choose = [&](const Formula& set, std::string_view rule) {
      add(position, {Assignment::Kind::becomes_member, assignment.targets, {set}}, rule, rule == "any value");
    };
    if (!assignment.is_pointwise) {
      for (const auto& [choice, rule] :
           choices_around(assignment.values[0], event_.is_initialisation() ? nullptr : variable))
        choose(choice, rule);
      return;
    }
    const Node& pair = *assignment.values[0]->operands[1]->operands[0];
    for (const auto& [choice, rule] : choices_around(pair[1], nullptr)) {
      choose(changed_at(variable, pair[0], choice), rule);
      mutants_.back().changed = fmt::format("{}({}) :∈ {}", variable->name, to_text(pair[0]), to_text(choice));
      mutants_.back().is_widest = false;
    }
    choose(make(Op::extension, {assignment.values[0], variable}), "may be skipped");
  }

  std::size_t index_;
  Event event_;
  std::vector<Mutant>& mutants_;
};

}  // namespace

std::vector<Mutant> mutants_of(const Machine& machine) {
  std::vector<Mutant> mutants;
  for (std::size_t i = 0; i < machine.events.size(); ++i) {
    Mutator mutator(i, machine.events[i], mutants);
    mutator.of_guards();
    mutator.of_actions();
  }
  return mutants;
}

}  // namespace hanrei::eventb

#include "notations/eventb/checking/transition.hpp"

namespace hanrei::eventb::concrete {
namespace {

bool has_symbol(std::span<const Symbol> symbols, const Symbol& wanted) {
  return std::ranges::find(symbols, wanted.name, &Symbol::name) != symbols.end();
}

// What an event does to all fields.
struct Effect {
  Effect(const Machine& machine, const Event& event) {
    for (const Action& action : event.actions) {
      const Assignment& assignment = action.assignment;
      if (assignment.kind == Assignment::Kind::becomes_equal) {
        assigned.insert(assigned.end(), assignment.targets.begin(), assignment.targets.end());
        values.insert(values.end(), assignment.values.begin(), assignment.values.end());
      } else {
        chosen.insert(chosen.end(), assignment.targets.begin(), assignment.targets.end());
        conditions.push_back(before_after(assignment));
      }
    }
    if (!machine.disappeared.empty()) follow_abstraction(machine, event);
    // Most events choose nothing, and so need not go through all the variables.
    if (conditions.empty() && !event.is_initialisation()) return;
    Substitution unchanged;
    for (const auto* variables : {&machine.variables, &machine.disappeared}) {
      for (const Symbol& variable : *variables) {
        if (has_symbol(assigned, variable) || has_symbol(chosen, variable)) continue;
        if (event.is_initialisation()) {
          chosen.push_back(variable);
        } else {
          unchanged[primed(variable).name] = identifier(variable);
        }
      }
    }
    for (Formula& condition : conditions) condition = substitute(condition, unchanged);
  }

  void follow_abstraction(const Machine& machine, const Event& event) {
    std::vector<Symbol> parameters = event.parameters;
    std::vector<Formula> pending;  // it is needed only if an action above uses it
    std::size_t needed = 0;
    const Event* concrete = &event;
    for (const Machine* level = &machine; level->abstract && !concrete->refines.empty();
         level = level->abstract.get()) {
      const Event* abstract = level->abstract->find_event(concrete->refines.front());
      if (abstract == nullptr) break;
      for (const Labelled& witness : concrete->witnesses) pending.push_back(witness.formula);
      for (const Symbol& parameter : abstract->parameters) {
        if (has_symbol(parameters, parameter)) continue;
        parameters.push_back(parameter);
        for (const Labelled& guard : abstract->guards) {
          if (mentions(guard.formula, parameter.name)) pending.push_back(guard.formula);
        }
      }
      if (add_vanished_actions(*level, *abstract, pending)) {
        std::ranges::move(std::exchange(pending, {}), std::back_inserter(conditions));
        needed = parameters.size();
      }
      concrete = abstract;
    }
    if (needed > 0)
      witnessed.assign(parameters.begin() + std::ssize(event.parameters),
                       parameters.begin() + static_cast<Word>(needed));
  }

  bool add_vanished_actions(const Machine& level, const Event& abstract, std::vector<Formula>& predicates) {
    const std::size_t before = chosen.size();
    for (const Action& action : abstract.actions) {
      const std::size_t earlier = chosen.size();
      std::ranges::copy_if(action.assignment.targets, std::back_inserter(chosen),
                           [&](const Symbol& target) { return !has_symbol(level.variables, target); });
      if (chosen.size() > earlier) predicates.push_back(before_after(action.assignment));
    }
    return chosen.size() > before;
  }

  std::vector<Symbol> assigned;
  std::vector<Formula> values;
  std::vector<Symbol> chosen;
  std::vector<Symbol> witnessed;  // parameters of abstract events
  std::vector<Formula> conditions;
};

}  // namespace

Transition::Transition(Compiler& compiler, const Instance& instance, const Event& event, Manner manner)
    : first_parameter_(compiler.depth()),
      first_target_(first_parameter_ + event.parameters.size()),
      is_lenient_(manner.is_lenient) {
  for (const Symbol& parameter : event.parameters) compiler.declare(parameter);
  std::vector<Formula> guards;
  for (const Labelled& guard : event.guards) {
    if (!guard.is_theorem) guards.push_back(guard.formula);
  }
  const auto note_reads = [&] {
    for (const Slot slot : compiler.reads()) {
      if (slot < first_parameter_ && std::ranges::count(reads_, slot) == 0) reads_.push_back(slot);
    }
  };
  guards_ = compiler.compile_search(event.parameters, guards, manner);
  note_reads();

  const Effect effect(instance.machine, event);
  std::vector<Symbol> unknowns;
  for (const auto* variables : {&effect.assigned, &effect.chosen}) {
    for (const Symbol& variable : *variables) {
      targets_.push_back(instance.field_of(variable.name));
      compiler.declare(primed(variable));
      if (variables == &effect.chosen) unknowns.push_back(primed(variable));
    }
  }
  for (const Symbol& parameter : effect.witnessed) compiler.declare(unknowns.emplace_back(parameter));
  for (const Formula& value : effect.values) {
    values_.push_back(compiler.compile(value));
    note_reads();
  }
  if (!unknowns.empty()) choices_ = compiler.compile_search(unknowns, effect.conditions, manner);
  note_reads();
  compiler.forget_from(first_parameter_);
}

bool Transition::act(Frame& frame, Found found) const {
  for (std::size_t i = 0; i < values_.size(); ++i) frame.slots[first_target_ + i] = values_[i](frame);
  if (frame.is_troubled()) {
    if (!is_lenient_ || frame.fuel < 0) return false;
    if (std::exchange(frame.trouble, Trouble::none) != Trouble::undefined) frame.note(Gap::doubted);
    return true;
  }
  if (!choices_) return found();
  const Gap outer = std::exchange(frame.gap, Gap::none);
  bool is_feasible = is_lenient_;
  const bool goes_on = choices_(frame, [&] {
    is_feasible = true;
    return found();
  });
  if (goes_on && !is_feasible && frame.gap == Gap::none) frame.fail(Trouble::undefined, nullptr);
  frame.note(outer);
  return goes_on && !frame.is_troubled();
}

}  // namespace hanrei::eventb::concrete

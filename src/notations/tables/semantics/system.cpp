#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

Expr at_rest(const Design& design) {
  std::vector<Expr> conditions;
  for (const Machine& machine : design.machines) {
    for (std::uint32_t instance = 0; instance < machine.count; ++instance) {
      if (machine.queue) conditions.push_back(equal(design.read(machine.queue->length, instance), 0));
      if (machine.is_environment && machine.final_states.empty()) continue;
      std::vector<Expr> finals;
      for (const StateId leaf : machine.states->leaves()) {
        if (!machine.is_final(leaf)) continue;
        finals.push_back(
            equal(design.read(machine.control, instance), static_cast<Integer>((*machine.states)[leaf].first_leaf)));
      }
      conditions.push_back(any_of(finals));
    }
  }
  return all_of(conditions);
}

void add_inputs(const Expr& expression, InputSet& inputs) {
  for_each_part(expression, [&](const Expr& part) {
    if (part->form == guarded::Form::local) inputs.insert(part->id);
  });
}

InputSet inputs_of(const Effect& effect) {
  InputSet inputs;
  for (const Action& action : effect.actions)
    for_each_expression(action, [&](const Expr& part) { add_inputs(part, inputs); });
  return inputs;
}

InputSet inputs_of(const Option& option) {
  InputSet inputs = inputs_of(option.effect);
  add_inputs(option.guard, inputs);
  add_inputs(option.room, inputs);
  return inputs;
}

InputSet inputs_of_deferral(const System& system, const Process& process, std::size_t leaf) {
  InputSet inputs;
  for (const Option& option : process.options[leaf]) {
    if (option.outcome == Outcome::defer) add_inputs(option.guard, inputs);
  }
  std::erase_if(inputs, [&](std::uint32_t input) { return system.inputs[input].role == Input::Role::parameter; });
  return inputs;
}

Option rewritten(Option option, const std::function<Expr(const Expr&)>& replace) {
  option.guard = rewrite(option.guard, replace);
  option.room = rewrite(option.room, replace);
  for (Action& action : option.effect.actions) action = rewritten(std::move(action), replace);
  return option;
}

}  // namespace hanrei::tables

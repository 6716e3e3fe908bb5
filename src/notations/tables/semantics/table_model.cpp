#include "notations/tables/semantics/table_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/fault.hpp"
#include "notations/tables/design/parser.hpp"
#include "notations/tables/semantics/coverage.hpp"
#include "notations/tables/semantics/lowering.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using engine::Kind;
using engine::StateView;
using engine::Step;

std::vector<Expr> predicates_of(const System& system) {
  const std::vector<Expr>& conditions = system.design->properties.conditions;
  std::vector<Expr> predicates{at_rest(*system.design)};
  predicates.insert(predicates.end(), conditions.begin(), conditions.end());
  return predicates;
}

}  // namespace

TableModel::TableModel(System system, const Budget& budget)
    : GuardedModel(lower(system, predicates_of(system), budget), budget),
      system_(std::move(system)),
      design_(*system_.design),
      origins_(system_.labels),
      is_environment_(system_.labels, 1) {
  for (const Process& process : system_.processes) {
    for (const Option& option : process.start_up)
      origins_[static_cast<std::size_t>(option.label)] = {&process, &option, true};
    for (const auto& options : process.options) {
      for (const Option& option : options) {
        origins_[static_cast<std::size_t>(option.label)] = {&process, &option};
        is_environment_[static_cast<std::size_t>(option.label)] = system_.machine_of(process).is_environment ? 1 : 0;
      }
    }
  }
}

bool TableModel::is_environment(engine::Label label) const {
  return is_environment_[static_cast<std::size_t>(label)] != 0;
}

const Process* TableModel::process_of(engine::Label label) const { return origin_of(label).process; }

Integer TableModel::read(StateView state, std::uint32_t variable, std::size_t index) const {
  return layout().read(state, system_.variables[variable].storage, index);
}

void TableModel::write(engine::State& state, std::uint32_t variable, std::size_t index, Integer value) const {
  layout().write(state, system_.variables[variable].storage, index, value);
}

std::vector<std::string> TableModel::queued(StateView state, const Machine& machine, std::size_t instance) const {
  std::vector<std::string> messages;
  for (Integer i = 0; machine.queue && i < read(state, machine.queue->length, instance); ++i) {
    messages.push_back(
        design_.show_message(machine, read(state, machine.queue->items, (instance * machine.capacity) + i)));
  }
  return messages;
}

std::string TableModel::show_queue(StateView state, const Machine& machine, std::size_t instance) const {
  return fmt::format("[{}]", fmt::join(queued(state, machine, instance), ", "));
}

// What the step added to the queues; an event that was dropped is not among it.
std::vector<engine::Message> TableModel::sent(const Step& step, StateView source) const {
  const Origin& origin = origin_of(step.label);
  std::vector<engine::Message> messages;
  for (const Machine& machine : design_.machines) {
    for (std::size_t instance = 0; machine.queue && instance < machine.count; ++instance) {
      const bool has_taken = &machine == &system_.machine_of(*origin.process) && instance == origin.process->instance &&
                             system_.is_queued(*origin.process, *origin.option);
      const Integer kept = read(source, machine.queue->length, instance) - (has_taken ? 1 : 0);
      if (read(step.target, machine.queue->length, instance) == kept) continue;
      std::vector<std::string> after = queued(step.target, machine, instance);
      for (std::string& text : std::span(after).subspan(kept))
        messages.push_back({machine.instance_name(instance), std::move(text)});
    }
  }
  return messages;
}

std::string TableModel::value_of(const std::string& expression, StateView state) const {
  const Term term = Parser({design_, *design_.symbols}, {normalize(expression), {}}).state_term();
  const auto value =
      evaluate(term.value, [&](const guarded::Node& leaf, Integer element) { return read(state, leaf.id, element); });
  if (!value) throw InputError({}, "it has no value in this state: an index is out of range, or arithmetic fails");
  return show(term, *value);
}

std::vector<engine::Fact> TableModel::facts_that_differ(StateView state, StateView other) const {
  const auto tells_apart = [&](const std::string& condition) {
    try {
      return value_of(condition, state) == "true" && value_of(condition, other) == "false";
    } catch (const InputError&) {  // some names cannot be written in an expression
      return false;
    }
  };
  std::vector<engine::Fact> facts;
  for (const Variable::Role role : {Variable::Role::control, Variable::Role::declared}) {
    for (const Variable& variable : system_.variables) {
      for (std::size_t i = 0; variable.role == role && i < variable.storage.length; ++i) {
        const Integer value = read(state, variable.storage.id, i);
        if (value == read(other, variable.storage.id, i)) continue;
        const std::string name = element_name(variable.name, variable.dimensions, i);
        const std::string shown = variable.domain->show(value);
        for (const std::string& text :
             {fmt::format("{} == {}", name, shown), fmt::format("{} == \"{}\"", name, shown)}) {
          if (!tells_apart(text)) continue;
          facts.push_back({text});
          break;
        }
      }
    }
  }
  return facts;
}

std::vector<engine::NamedValue> TableModel::values_in(StateView state, StateView other) const {
  std::vector<engine::NamedValue> values;
  for (const Variable::Role role : {Variable::Role::control, Variable::Role::declared}) {
    for (const Variable& variable : system_.variables) {
      for (std::size_t i = 0; variable.role == role && i < variable.storage.length; ++i) {
        const Integer value = read(state, variable.storage.id, i);
        if (other.empty() || value != read(other, variable.storage.id, i))
          values.push_back({element_name(variable.name, variable.dimensions, i), variable.domain->show(value)});
      }
    }
  }
  for (const Machine& machine : design_.machines) {
    for (std::size_t instance = 0; machine.queue && instance < machine.count; ++instance) {
      if (other.empty() || queued(state, machine, instance) != queued(other, machine, instance))
        values.push_back({machine.instance_name(instance) + ".queue", show_queue(state, machine, instance)});
    }
  }
  return values;
}

engine::StepDescription TableModel::describe_step(const Step& step, StateView source) const {
  const auto& [process, option, is_start_up] = origin_of(step.label);
  if (process == nullptr) return {};
  const Machine& machine = system_.machine_of(*process);
  engine::StepDescription description{
      machine.instance_name(process->instance), "(start)", *option->place, {}, option->effect.prose};
  if (is_start_up) return description;
  const Event& event = machine.events[option->event];
  std::vector<std::string> arguments;
  for (const std::uint32_t parameter : event.parameters) {
    if (machine.is_rules) break;  // they go by name, among the inputs
    // A parameter that the step does not read may have had any value.
    const auto choice = std::ranges::find(step.choices, parameter, &engine::Choice::name);
    const Input& input = system_.inputs[parameter];
    arguments.push_back(input.domain->show(choice == step.choices.end() ? input.local.range.min : choice->value));
  }
  description.event = arguments.empty() ? event.name : fmt::format("{}({})", event.name, fmt::join(arguments, ", "));
  for (const auto& [number, value] : step.choices) {
    if (number >= system_.inputs.size() || (system_.inputs[number].role == Input::Role::parameter && !machine.is_rules))
      continue;
    description.inputs.push_back({system_.inputs[number].name, system_.inputs[number].domain->show(value)});
  }
  if (machine.is_rules) description.notes.insert(description.notes.begin(), option->source->rule);
  if (option->outcome == Outcome::ignore) description.notes.emplace_back("ignored");
  description.is_stimulus = !system_.is_queued(*process, *option);
  if (!description.is_stimulus) description.takes = {description.actor, description.event};
  if (step.fault) return description;
  description.outputs = option->effect.prose;
  if (option->arrow)
    description.moves = {{description.actor, static_cast<std::uint32_t>(process->machine), *option->arrow}};
  if (!source.empty()) description.sends = sent(step, source);
  return description;
}

std::string TableModel::describe_runtime_error(const Step& step) const {
  const guarded::FaultId id = step.fault.value_or(guarded::integer_overflow);
  if (id == guarded::division_by_zero) return "division by zero";
  if (id == guarded::integer_overflow) return "the result does not fit in 64 bits, or a shift is not by 0 to 62 places";
  const auto [form, subject] = Fault::of(id);
  const auto outside = [&](const std::string& name, const Domain& domain) {
    if (domain.kind == Domain::Kind::names || domain.kind == Domain::Kind::numbers) {
      return fmt::format("{} would get a value that is not one of {}", name, domain.show());
    }
    return fmt::format("{} would become {}, outside {}", name, step.faulty_value, domain.show());
  };
  if (form == Fault::Form::value) return outside(system_.variables[subject].name, *system_.variables[subject].domain);
  if (form == Fault::Form::argument)
    return outside("the parameter " + system_.inputs[subject].name, *system_.inputs[subject].domain);
  const std::string& name = form == Fault::Form::index ? system_.variables[subject].name : system_.inputs[subject].name;
  return fmt::format("{} has no index {}", name.substr(0, name.find('[')), step.faulty_value);
}

engine::FaultDescription TableModel::describe_fault(const Step& step) const {
  const guarded::FaultId id = step.fault.value_or(guarded::integer_overflow);
  if (static_cast<std::uint32_t>(id) < guarded::first_free_fault)
    return {Kind::runtime_error, describe_runtime_error(step)};
  const auto [form, subject] = Fault::of(id);
  if (form == Fault::Form::full_queue) {
    const Machine& receiver = design_.machines[subject];
    return {Kind::overflow,
            fmt::format("the queue of {} is full: it holds {}", receiver.name, counted(receiver.capacity, "event"))};
  }
  if (form != Fault::Form::impossible && form != Fault::Form::unhandled)
    return {Kind::runtime_error, describe_runtime_error(step)};

  const Origin& origin = origin_of(step.label);
  const engine::StepDescription description = describe_step(step, {});
  const std::string& state =
      system_.variables[system_.machine_of(*origin.process).control].domain->names[origin.option->leaf];
  const std::string meeting =
      fmt::format("{} gets {} in {}", description.actor, quoted_text(description.event), quoted_text(state));
  if (form == Fault::Form::impossible)
    return {Kind::impossible_event, meeting + ", where the table says that it cannot happen"};
  const bool is_blank = origin.option->guard.is(1) || origin.option->source != nullptr;
  return {Kind::unhandled_event,
          meeting + (is_blank ? ", and the table does not say what happens" : ", and no guard holds")};
}

std::string TableModel::describe_deadlock(StateView state) const {
  std::vector<std::string> stuck;
  bool names_final_states = false;
  for (const Machine& machine : design_.machines) {
    names_final_states |= !machine.final_states.empty();
    for (std::size_t instance = 0; instance < machine.count; ++instance) {
      const Integer leaf = read(state, machine.control, instance);
      const std::string queue = show_queue(state, machine, instance);
      const bool may_rest =
          machine.is_final(machine.states->leaves()[leaf]) || (machine.is_environment && machine.final_states.empty());
      if (may_rest && queue == "[]") continue;
      stuck.push_back(fmt::format("{} in {}{}", machine.instance_name(instance),
                                  quoted_text(system_.variables[machine.control].domain->show(leaf)),
                                  queue == "[]" ? "" : " with " + queue + " queued"));
    }
  }
  return fmt::format("no machine can take a step: {}{}", listed(stuck),
                     names_final_states ? "" : " (if it is meant to end here, list the final states in Machines)");
}

Diagnostics TableModel::describe_marks(std::span<const std::uint8_t> marks, bool complete) const {
  return describe_coverage(design_, marks, complete);
}

}  // namespace hanrei::tables

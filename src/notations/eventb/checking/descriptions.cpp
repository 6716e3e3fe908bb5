#include <fmt/format.h>

#include "notations/eventb/checking/machine_model.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb::concrete {

std::string MachineModel::evaluate(const std::string& expression, engine::StateView state) const {
  const Formula formula = instance_.read(expression);
  const auto compiler = Compiler::within(*instance_.compiler);
  Frame frame(instance_.universe->budget(), 256);
  unpack(state.data(), frame);
  frame.start();
  const Word value = compiler->compile(formula)(frame);
  if (frame.is_troubled()) throw InputError({}, frame.complaint());
  if (is_predicate(formula->op)) return value != 0 ? "⊤" : "⊥";
  return compiler->sort_of(formula->type).text(value);
}

std::vector<engine::NamedValue> MachineModel::describe_state(engine::StateView state) const {
  std::vector<engine::NamedValue> values;
  values.reserve(positions_.size());
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    const auto& [symbol, sort] = instance_.fields[i];
    values.push_back({symbol.name, sort->text(positions_[i].read(state.data()))});
  }
  return values;
}

engine::StepDescription MachineModel::describe_step(const engine::Step& step, engine::StateView /*source*/) const {
  const auto number = static_cast<std::uint32_t>(step.label);
  const Event& event = machine_->events[number];
  engine::StepDescription description{.event = event.label, .place = event.place};
  for (const auto& [position, value] : step.choices) {
    const Symbol& parameter = event.parameters[position];
    description.inputs.push_back({parameter.name, instance_.universe->sort_of(parameter.type).text(value)});
  }
  if (!step.fault) description.moves.push_back({machine_->name, 0, number - 1});
  return description;
}

engine::FaultDescription MachineModel::describe_fault(const engine::Step& step) const {
  const engine::FaultId fault = step.fault.value_or(engine::excluded_step);
  if (fault == engine::excluded_step)
    return {engine::Kind::runtime_error, "its parameters lie outside --ints, if it has any"};
  const std::scoped_lock lock(mutex_);
  return {engine::Kind::runtime_error,
          complaints_[is_unsupported(fault) ? reason_of_unsupported(fault) : static_cast<std::uint32_t>(fault)]};
}

std::string MachineModel::describe_deadlock(engine::StateView /*state*/) const { return "no event is enabled"; }

// For each event, the first guard that cannot be met with those before it.
std::vector<engine::Remark> MachineModel::remarks_on_deadlock(engine::StateView state) const {
  constexpr std::size_t most_remarks = 12;
  std::vector<engine::Remark> remarks;
  Frame frame(instance_.universe->budget());
  unpack(state.data(), frame);
  for (std::size_t number = 1; number < machine_->events.size() && remarks.size() < most_remarks; ++number) {
    const Event& event = machine_->events[number];
    const auto compiler = Compiler::within(*instance_.compiler);
    for (const Symbol& parameter : event.parameters) compiler->declare(parameter);
    std::vector<Formula> guards;
    for (const Labelled& guard : event.guards) {
      if (guard.is_theorem) continue;
      guards.push_back(guard.formula);
      frame.start(100'000);
      const Search search = compiler->compile_search(event.parameters, guards, {.is_lenient = true, .wants_one = true});
      if (!search(frame, [] { return false; }) || frame.gap != Gap::none) continue;
      remarks.push_back(
          {guard.place, fmt::format("{} waits for {}: {}", event.label, guard.label, to_text(guard.formula))});
      break;
    }
  }
  return remarks;
}

std::vector<engine::Fact> MachineModel::facts_that_differ(engine::StateView state, engine::StateView other) const {
  // The engine joins facts with "&&", which Event-B does not read, so one must do.
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    const Word value = positions_[i].read(state.data());
    const auto& [symbol, sort] = instance_.fields[i];
    if (value != positions_[i].read(other.data())) return {{symbol.name + " = " + sort->text(value)}};
  }
  return {};
}

Diagnostics MachineModel::describe_marks(std::span<const std::uint8_t> marks, bool complete) const {
  Diagnostics notes;
  if (marks.size() <= doubtful_mark()) return notes;
  const std::scoped_lock lock(mutex_);
  doubts_.is_windowed |= marks[windowed_mark()] != 0;
  if (marks[doubtful_mark()] != 0 && !doubts_.may_be_deadlocked && doubts_.unsure.empty())
    notes.push_back(
        {Severity::warning, machine_->place, "in some state, --ints leaves a property in doubt", "unfinished"});
  for (std::size_t event = 1; complete && event < transitions_.size(); ++event) {
    const Place& place = machine_->events[event].place;
    if (marks[event] == 0)
      notes.push_back({Severity::warning,
                       place,
                       "the event " + quoted_text(machine_->events[event].label) + " never happens",
                       "unreached",
                       {place}});
  }
  return notes;
}

}  // namespace hanrei::eventb::concrete

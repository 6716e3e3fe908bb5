#include "guarded/analysis.hpp"

#include <algorithm>

namespace hanrei::guarded {
namespace {

constexpr std::uint64_t immense = std::uint64_t{1} << 31U;

Effort effort_of(const Statement& statement) {
  Effort most;
  for_each_block(statement, [&](const Block& body) { most = larger(most, most_effort(body)); });
  if (const auto* loop = std::get_if<ForEach>(&statement)) {
    const std::uint64_t rounds = std::min(loop->local.range.size(), immense);
    return {rounds * most.steps, rounds * most.statements};
  }
  if (std::holds_alternative<First>(statement) || std::holds_alternative<Step>(statement)) most.steps = 1;
  return most;
}

void find_labels(const Block& block, const Controls& controls, std::vector<std::uint32_t>& processes,
                 std::vector<std::vector<std::uint32_t>>& table) {
  for (const Statement& statement : block) {
    const std::size_t outer = processes.size();
    if (const auto* labelled = std::get_if<Labelled>(&statement)) {
      const auto label = static_cast<std::size_t>(labelled->label);
      table.resize(std::max(table.size(), label + 1));
      table[label] = processes;
    } else if (const auto* choice = std::get_if<Switch>(&statement); choice != nullptr) {
      if (const auto other = controls.process_of(choice->value)) processes.push_back(*other);
    }
    if (std::holds_alternative<Step>(statement)) continue;
    for_each_block(statement, [&](const Block& body) { find_labels(body, controls, processes, table); });
    processes.resize(outer);
  }
}

}  // namespace

Effort larger(Effort a, Effort b) { return {std::max(a.steps, b.steps), std::max(a.statements, b.statements)}; }

Effort most_effort(const Block& block) {
  Effort sum;
  for (const Statement& statement : block) {
    const Effort part = effort_of(statement);
    sum = {std::min(immense, sum.steps + part.steps), std::min(immense, sum.statements + part.statements + 1)};
  }
  return sum;
}

std::vector<std::vector<std::uint32_t>> processes_by_label(const Program& program) {
  const Controls controls(program);
  std::vector<std::vector<std::uint32_t>> table;
  for (std::uint32_t number = 0; number < program.processes.size(); ++number) {
    std::vector processes{number};
    for (const Location& location : program.processes[number].locations) {
      find_labels(location.steps, controls, processes, table);
      find_labels(location.last_resort, controls, processes, table);
    }
  }
  return table;
}

Controls::Controls(const Program& program) : processes_(program.variables.size()) {
  for (std::uint32_t number = 0; number < program.processes.size(); ++number) {
    const Process& process = program.processes[number];
    processes_[process.control.id].resize(process.control.length);
    processes_[process.control.id][process.element] = number;
  }
}

std::optional<std::uint32_t> Controls::process_at(std::uint32_t variable, std::optional<Integer> element) const {
  return element && is_control(variable) ? processes_[variable][*element] : std::nullopt;
}

std::optional<std::uint32_t> Controls::process_of(const Expr& expression) const {
  if (expression->form != Form::load) return std::nullopt;
  return process_at(expression->id, expression->operands[0].constant());
}

}  // namespace hanrei::guarded

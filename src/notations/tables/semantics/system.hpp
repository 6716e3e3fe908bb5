#pragma once

#include <set>

#include "notations/tables/design/design.hpp"
#include "support/budget.hpp"

namespace hanrei::tables {

// One thing that a process can do in one state. Nesting, inheritance, entry and exit actions and `self` are gone.
struct Option {
  engine::Label label{};
  std::size_t event = 0;
  Outcome outcome = Outcome::step;  // `undecided` is a queued event that nothing handles
  Expr guard = 1;
  Expr room = 1;  // all its sends fit; like the guard, it is tested before any action
  Effect effect;
  std::size_t leaf = 0;
  std::size_t next_leaf = 0;
  const Alternative* source = nullptr;
  const Place* place = nullptr;
  std::optional<std::uint32_t> arrow;  // among those of its machine
};

// A transition of a machine's state diagram. Its instances, and guarded entry and exit actions, make options of it.
struct Arrow {
  std::size_t leaf = 0;
  std::size_t next_leaf = 0;
  std::size_t event = 0;
  const Alternative* source = nullptr;  // null for a blank cell that the legend says to ignore
  const Place* place = nullptr;
};

// One instance of a machine.
struct Process {
  std::size_t machine = 0;
  std::uint32_t instance = 0;
  std::vector<std::vector<Option>> options;  // by leaf
  std::vector<Option> start_up;              // the entry actions of the initial state
};

// What a design means. The search, the lint and the exports all start from here.
struct System {
  std::shared_ptr<const Design> design;
  // The design's own, and after them any that folding adds.
  std::vector<Variable> variables;
  std::vector<Input> inputs;
  std::vector<Process> processes;
  std::vector<std::vector<Arrow>> arrows;  // by machine
  std::vector<Option> settling;            // see folding.hpp
  std::set<std::uint32_t> settling_inputs;
  std::uint32_t labels = 0;

  [[nodiscard]] const Machine& machine_of(const Process& process) const { return design->machines[process.machine]; }
  [[nodiscard]] bool is_queued(const Process& process, const Option& option) const {
    return machine_of(process).events[option.event].role == Event::Role::queued;
  }
};

System flatten(std::shared_ptr<const Design> design, const Budget& budget);

// All queues are empty and all machines are in final states. An environment that names no final states is always so.
Expr at_rest(const Design& design);

using InputSet = std::set<std::uint32_t>;
void add_inputs(const Expr& expression, InputSet& inputs);
InputSet inputs_of(const Effect& effect);
// Those of its guard, its room and its effect.
InputSet inputs_of(const Option& option);
// What decides which event a machine takes from its queue: one step sees one value of these throughout.
InputSet inputs_of_deferral(const System& system, const Process& process, std::size_t leaf);

Option rewritten(Option option, const std::function<Expr(const Expr&)>& replace);

}  // namespace hanrei::tables

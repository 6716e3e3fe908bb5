#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/lint/lint.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// What some instance of a machine may do.
struct Flow {
  std::vector<bool> reached;                        // by leaf
  std::vector<bool> has_way_out;                    // by leaf
  std::vector<bool> occurs;                         // by event
  std::vector<std::vector<const Option*>> by_leaf;  // its steps
  std::vector<std::vector<const Option*>> waiting;  // by event: steps of reached states, until the event is sent
};

class FlowAnalysis {
 public:
  FlowAnalysis(const System& system, const Budget& budget) {
    for (const Machine& machine : system.design->machines) {
      const std::size_t leaves = machine.states->leaves().size();
      Flow& flow = flows_.emplace_back(Flow{std::vector<bool>(leaves), std::vector<bool>(leaves)});
      for (const Event& event : machine.events) flow.occurs.push_back(event.role != Event::Role::queued);
      flow.by_leaf.resize(leaves);
      flow.waiting.resize(machine.events.size());
    }
    for (const Process& process : system.processes) {
      for (const auto& options : process.options) {
        for (const Option& option : options) {
          if (option.outcome == Outcome::step) flows_[process.machine].by_leaf[option.leaf].push_back(&option);
        }
      }
      for (const Option& option : process.start_up) possible_.emplace_back(process.machine, &option);
    }
    for (std::size_t number = 0; number < flows_.size(); ++number) {
      const Machine& machine = system.design->machines[number];
      reach(number, (*machine.states)[machine.initial].first_leaf);
    }
    while (!possible_.empty()) {
      budget.check();
      const auto [machine, option] = possible_.back();
      possible_.pop_back();
      take(machine, *option);
    }
  }

  [[nodiscard]] const Flow& of(std::size_t machine) const { return flows_[machine]; }

 private:
  void reach(std::size_t machine, std::size_t leaf) {
    Flow& flow = flows_[machine];
    if (flow.reached[leaf]) return;
    flow.reached[leaf] = true;
    for (const Option* option : flow.by_leaf[leaf]) {
      if (flow.occurs[option->event]) {
        possible_.emplace_back(machine, option);
      } else {
        flow.waiting[option->event].push_back(option);
      }
    }
  }

  void take(std::size_t machine, const Option& option) {
    if (option.next_leaf != option.leaf) flows_[machine].has_way_out[option.leaf] = true;
    reach(machine, option.next_leaf);
    for (const Action& action : option.effect.actions) {
      const auto* send = std::get_if<Send>(&action);
      if (send == nullptr) continue;
      Flow& receiver = flows_[send->machine];
      receiver.occurs[send->event] = true;
      for (const Option* freed : receiver.waiting[send->event]) possible_.emplace_back(send->machine, freed);
      receiver.waiting[send->event].clear();
    }
  }

  std::vector<Flow> flows_;
  std::vector<std::pair<std::size_t, const Option*>> possible_;
};

void lint_states(const Machine& machine, const Flow& flow, Diagnostics& found) {
  const StateTree& states = *machine.states;
  for (std::size_t leaf = 0; leaf < flow.reached.size(); ++leaf) {
    const StateId state = states.leaves()[leaf];
    const std::string name = quoted_text(states.display_name(state));
    if (!flow.reached[leaf]) {
      found.push_back({Severity::warning, states[state].place,
                       fmt::format("{} can never get to {}", machine.name, name), "unreachable-state"});
    } else if (!flow.has_way_out[leaf] && !machine.is_final(state) && flow.reached.size() > 1) {
      found.push_back(
          {Severity::warning, states[state].place,
           fmt::format("{} can never leave {}; if that is meant, list it as final in Machines", machine.name, name),
           "dead-end-state"});
    }
  }
}

void lint_events(const Machine& machine, const Flow& flow, Diagnostics& found) {
  std::vector<bool> is_deferred(machine.events.size());
  for (const auto& [key, cell] : machine.cells) {
    if (std::ranges::count(cell.alternatives, Outcome::defer, &Alternative::outcome) > 0)
      is_deferred[key.second] = true;
  }
  std::vector<std::string> external;
  for (std::size_t number = 0; number < machine.events.size(); ++number) {
    const Event& event = machine.events[number];
    const auto warn = [&](std::string_view why) {
      found.push_back({Severity::warning, event.place,
                       fmt::format("{} is never sent to {}{}", quoted_text(event.name), machine.name, why),
                       "event-never-sent"});
    };
    if (!flow.occurs[number]) warn(": no cell that sends it can be reached");
    if (event.role != Event::Role::external) continue;
    external.push_back(event.name);
    if (is_deferred[number]) warn(", so it is never queued and 'defer' only ignores it");
  }
  if (external.empty()) return;
  found.push_back({Severity::note, machine.place,
                   fmt::format("{}: never sent, so may occur at any time: {}", machine.name, fmt::join(external, ", ")),
                   "event-never-sent"});
}

}  // namespace

void lint_flow(const System& system, const Budget& budget, Diagnostics& found) {
  const FlowAnalysis analysis(system, budget);
  for (std::size_t number = 0; number < system.design->machines.size(); ++number) {
    if (system.design->machines[number].is_rules) continue;
    lint_states(system.design->machines[number], analysis.of(number), found);
    lint_events(system.design->machines[number], analysis.of(number), found);
  }
}

}  // namespace hanrei::tables

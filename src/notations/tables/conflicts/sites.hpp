#pragma once

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// A process that turns a trigger into a notification to a component. Its steps are given by their labels.
struct Controller {
  std::string name;
  std::size_t process = 0;
  std::map<engine::Label, std::size_t> triggers;  // to the position of the action that notifies
  std::set<engine::Label> offs;                   // after one of these it cannot be triggered
  std::set<engine::Label> arms;                   // and after one of these it can again
  bool stays_ready = false;                       // it can be triggered again without being armed
  bool is_wanted = true;                          // false if a row asks that it is not triggered
};

// A component with its controllers.
struct Site {
  std::size_t component = 0;  // process
  std::vector<Controller> controllers;
  std::set<std::pair<Integer, Integer>> notifications;  // ranges of message codes
  // By leaf of the component: whether it acts on a notification there, and whether it has finished with the last.
  std::vector<bool> listens;
  std::vector<bool> is_home;
};

// Every component that two or more controllers feed. A machine that only answers the component is no controller.
std::vector<Site> find_sites(const System& system, const Budget& budget);

// The sites that have all the controllers of a row, with just those.
std::vector<Site> sites_of_row(const System& system, const ConflictRow& row, const Budget& budget);

// "IB.pushed" for each event of these steps.
std::vector<std::string> event_names(const System& system, const std::set<engine::Label>& labels);

// Calls visit(position of the process, option).
template <typename AnySystem, typename Visit>
void for_each_option(AnySystem& system, const Visit& visit) {
  for (std::size_t number = 0; number < system.processes.size(); ++number) {
    for (auto& options : system.processes[number].options) {
      for (auto& option : options) visit(number, option);
    }
  }
}

inline bool may_reach(const Send& send, const Process& receiver) {
  return send.machine == receiver.machine && send.instance->range.contains(receiver.instance);
}

}  // namespace hanrei::tables

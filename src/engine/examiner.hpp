#pragma once

#include "engine/deadlock.hpp"
#include "engine/finding.hpp"
#include "engine/goal.hpp"

namespace hanrei::engine {

// What a search still looks for. It changes only between levels.
struct Agenda {
  static constexpr std::size_t most_deadlocks = 16;

  Agenda(std::span<const Goal> all, bool goes_on);

  [[nodiscard]] bool empty() const;
  [[nodiscard]] bool asks_for(const Cause& cause) const;
  void close(const Cause& cause);

  std::span<const Goal> goals;
  std::vector<std::size_t> predicate_goals;
  std::optional<std::size_t> failure_goal;
  std::optional<std::size_t> deadlock_goal;
  bool keep_going;
  std::size_t deadlocks = 0;
};

// Looks at states and their steps for what is on the agenda.
class Examiner {
 public:
  Examiner(const StateSpace& space, const Agenda& agenda, const Budget& budget);

  void examine_states(Explorer& explorer, StateView states);
  void examine_steps(StateView sources, const Successors& steps);

  Sightings sightings;
  bool runs_were_cut = false;

 private:
  const StateSpace& space_;
  const Agenda& agenda_;
  std::size_t words_;
  DeadlockTest deadlock_;
  std::vector<Truth> truths_;
};

}  // namespace hanrei::engine

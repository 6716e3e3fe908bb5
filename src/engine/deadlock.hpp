#pragma once

#include <unordered_set>

#include "engine/model.hpp"
#include "engine/state_hash.hpp"

namespace hanrei::engine {

// Decides whether a state is a deadlock: it is not at rest, and the system has no step, now or after any moves of
// its environment.
class DeadlockTest {
 public:
  DeadlockTest(const StateSpace& model, Speed speed, std::function<void()> check_limits);

  // A quick first look, at steps that the caller has anyway.
  [[nodiscard]] bool system_moves(const Successors& steps, std::size_t source) const;
  bool is_deadlock(StateView state);

 private:
  bool environment_can_wake(StateView state);

  const StateSpace& model_;
  std::function<void()> check_limits_;
  std::unique_ptr<Explorer> explorer_;
  Successors steps_;
  // States known to lead to a step of the system. Without it, a long wait would be walked again from each state on it.
  std::unordered_set<State, StateHash, StateEqual> waking_;
};

}  // namespace hanrei::engine

#pragma once

#include <unordered_map>

#include "engine/state_hash.hpp"
#include "guarded/expression.hpp"

namespace hanrei::guarded {

// The states that one step passes through while a process holds control, each once.
class HeldStates {
 public:
  static constexpr std::size_t most_states = std::size_t{1} << 20U;

  // A state, and then a fault, that keeps the step from ending.
  struct Obstacle {
    std::size_t state;
    FaultId fault;
  };

  // True if it is new, and then it has the next number. Within follow(), it comes after the state being expanded.
  bool add(std::uint32_t holder, engine::StateView state);
  // Calls expand(number, holder, state) for each, also for those that it adds. That says whether the step can end
  // there.
  std::optional<Obstacle> follow(const std::function<bool(std::size_t, std::uint32_t, engine::StateView)>& expand);

 private:
  // The holder is a last word of the state.
  std::unordered_map<engine::State, std::size_t, engine::StateHash, engine::StateEqual> numbers_;
  std::vector<const engine::State*> states_;
  std::vector<std::pair<std::size_t, std::size_t>> arrivals_;  // a state, and one that leads to it
  std::optional<std::size_t> expanding_;
};

}  // namespace hanrei::guarded

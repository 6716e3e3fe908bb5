#pragma once

#include "notations/eventb/checking/transition.hpp"

namespace hanrei::eventb::concrete {

// Reachable states of an instance, kept as values for the methods that ask many questions about them. What is
// ill-defined does not happen. Once it is made, any thread may use it.
class Exploration {
 public:
  // Breadth-first up to `most_states`. If that is not all, random walks add up to `deep_states` more.
  Exploration(const Instance& instance, std::size_t most_states, std::size_t deep_states = 0);

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[nodiscard]] Items state(std::size_t position) const { return states_.items(numbers_[position]); }
  // Within the bounds.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  [[nodiscard]] bool is_windowed() const { return is_windowed_; }
  // A copy of the state that lives as long as this, unless it is one of those reached.
  std::optional<Items> if_unreached(Items state);

  // The steps that one event may take in one state.
  static constexpr Word steps_for_event = 200'000;

 private:
  void add(Items state);
  void expand(const Transition& transition, Items state, std::size_t most_states);
  void wander(std::size_t most_states);

  const Instance& instance_;
  std::unique_ptr<Compiler> compiler_;
  Frame frame_;
  Heap states_;
  std::vector<Word> numbers_;  // in `states_`, rising
  bool is_complete_ = true;
  bool is_windowed_;
};

}  // namespace hanrei::eventb::concrete

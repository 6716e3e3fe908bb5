#include "engine/deadlock.hpp"

#include <algorithm>
#include <unordered_map>

namespace hanrei::engine {

DeadlockTest::DeadlockTest(const StateSpace& model, Speed speed, std::function<void()> check_limits)
    : model_(model),
      check_limits_(std::move(check_limits)),
      explorer_(model.explorer(speed)),
      steps_(model.state_words()) {}

bool DeadlockTest::system_moves(const Successors& steps, std::size_t source) const {
  for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step) {
    if (!model_.is_environment(steps.label(step))) return true;
  }
  return std::ranges::any_of(std::ranges::equal_range(steps.failures(), source, {}, &FailedStep::source),
                             [&](const FailedStep& failure) { return !model_.is_environment(failure.label); });
}

bool DeadlockTest::is_deadlock(StateView state) {
  Truth at_rest{};
  explorer_->evaluate(model_.at_rest(), state, {&at_rest, 1});
  return at_rest != Truth::yes && !waking_.contains(state) && !environment_can_wake(state);
}

bool DeadlockTest::environment_can_wake(StateView state) {
  constexpr std::size_t most_remembered = 1U << 18U;
  std::unordered_map<State, const State*, StateHash, StateEqual> parents;
  std::vector<const State*> queue{&parents.emplace(State(state.begin(), state.end()), nullptr).first->first};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    check_limits_();
    const State* source = queue[next];
    explorer_->expand(*source, steps_);
    bool wakes = system_moves(steps_, 0);
    for (std::size_t step = 0; step < steps_.size() && !wakes; ++step) wakes = waking_.contains(steps_.state(step));
    // A step that is only held back for now may turn out to be the environment's.
    if (wakes && std::ranges::count(steps_.failures(), excluded_step, &FailedStep::fault) > 0) return true;
    if (wakes) {
      if (waking_.size() > most_remembered) waking_.clear();
      for (; source != nullptr; source = parents.at(*source)) waking_.insert(*source);
      return true;
    }
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      const StateView target = steps_.state(step);
      const auto [entry, is_new] = parents.try_emplace(State(target.begin(), target.end()), source);
      if (is_new) queue.push_back(&entry->first);
    }
  }
  return false;
}

}  // namespace hanrei::engine

#pragma once

#include <atomic>

#include "engine/refinement/pairs.hpp"
#include "engine/refinement/refinement.hpp"

namespace hanrei::engine {

// Pairs without the steps to avoid, and with one more word for the conditions that have been passed. A step that is
// left out is still on offer, so it makes no refusal and no deadlock.
class NarrowedPairs final : public StateSpace {
 public:
  NarrowedPairs(const Pairs& pairs, const Process& process, ProcessSource& source, const ProcessClaim& claim);

  [[nodiscard]] std::size_t state_bits() const override { return (64 * pairs_.state_words()) + 1 + passed_count_; }
  [[nodiscard]] std::vector<State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<Explorer> explorer(Speed speed) const override;
  [[nodiscard]] PredicateId at_rest() const override { return pairs_.at_rest(); }

  [[nodiscard]] bool has_passed(StateView state) const { return state.back() == all_passed(); }
  [[nodiscard]] bool was_ever_passed() const { return passed_count_ == 0 || was_passed_; }
  [[nodiscard]] bool leads(StateView source, Label label, StateView target) const {
    return after(source, label) == target.back();
  }

 private:
  class Filter;

  static constexpr Word avoided = ~Word{0};

  [[nodiscard]] Word all_passed() const { return (Word{1} << passed_count_) - 1; }
  [[nodiscard]] Word after(StateView source, Label label) const {
    return source.back() | met_[static_cast<std::size_t>(label)];
  }

  const Pairs& pairs_;
  std::size_t passed_count_;
  std::vector<Word> met_;  // by label
  mutable std::atomic<bool> was_passed_ = false;
};

}  // namespace hanrei::engine

#pragma once

#include "engine/refinement/specification.hpp"

namespace hanrei::engine {

// The states of an implementation, each with the node of the specification that the same trace leads to. What the
// specification does not allow is a step that fails. Without a specification, it is the implementation alone.
class Pairs final : public StateSpace {
 public:
  static constexpr FaultId refusal{1U << 30U};
  static constexpr FaultId forbidden_event{(1U << 30U) + 1};
  // These two end a search, as outgrowths do.
  static constexpr FaultId troubled{(3U << 30U) - 1};
  static constexpr FaultId needs_own_word{(3U << 30U) - 2};

  // The node takes the bits that the implementation leaves free, unless it `has_own_word`.
  Pairs(const Process& implementation, Specification* specification, bool has_own_word, bool may_stop);

  [[nodiscard]] std::size_t state_bits() const override { return (64 * node_word_) + node_shift_ + node_bits_; }
  [[nodiscard]] std::vector<State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<Explorer> explorer(Speed speed) const override;
  [[nodiscard]] bool has_portable_words() const override {
    return implementation_.model->has_portable_words() && (specification_ == nullptr || specification_->is_whole());
  }
  [[nodiscard]] PredicateId at_rest() const override { return implementation_.model->at_rest(); }
  [[nodiscard]] std::optional<Seconds> compile_after() const override { return implementation_.model->compile_after(); }
  bool compile(const std::function<bool()>& cancelled) const override {
    return implementation_.model->compile(cancelled);
  }

  [[nodiscard]] std::uint32_t node_of(const Word* pair) const { return (pair[node_word_] >> node_shift_) & node_mask_; }
  [[nodiscard]] State implementation_of(StateView pair) const;

 private:
  class PairExplorer;

  const Process& implementation_;
  Specification* specification_;
  bool may_stop_;
  std::size_t own_words_;
  std::size_t node_word_;
  unsigned node_shift_;
  unsigned node_bits_ = 0;
  Word node_mask_ = 0;
  std::vector<std::uint32_t> columns_;  // by label: zero if it is internal, and else a number for its event
  std::uint32_t column_count_ = 2;      // the next one is for termination
};

}  // namespace hanrei::engine

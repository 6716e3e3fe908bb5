#pragma once

#include "engine/refinement/process.hpp"

namespace hanrei::engine {

// Two copies of a process after one trace. The guide always takes its first step with an event, and takes internal
// steps until it is stable; the other takes every step. A step fails where the other can do more than the guide, or
// is stable and offers less. If none does and the process cannot diverge, it is deterministic. This needs no normal
// form, so it is as fast as other searches.
class Twins final : public StateSpace {
 public:
  explicit Twins(const Process& process) : process_(process), words_(process.model->state_words()) {}

  [[nodiscard]] std::size_t state_bits() const override {
    return (is_narrow() ? process_.model->state_bits() : 64 * words_) +
           std::max<std::size_t>(1, process_.model->state_bits());
  }
  [[nodiscard]] std::vector<State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<Explorer> explorer(Speed speed) const override;
  [[nodiscard]] bool has_portable_words() const override { return process_.model->has_portable_words(); }
  [[nodiscard]] PredicateId at_rest() const override { return {}; }

 private:
  class TwinExplorer;

  [[nodiscard]] bool is_narrow() const { return process_.model->state_bits() < 32; }
  void join(StateView guide, StateView other, Word* pair) const;

  const Process& process_;
  std::size_t words_;
};

}  // namespace hanrei::engine

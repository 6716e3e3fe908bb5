#pragma once

#include "engine/graph_question.hpp"

namespace hanrei::engine {

// Is there a cycle of steps whose labels are marked?
class DivergenceQuestion final : public GraphQuestion {
 public:
  explicit DivergenceQuestion(std::span<const std::uint8_t> labels, std::function<bool(StateView)> counts = {})
      : labels_(labels), counts_(std::move(counts)) {}

  [[nodiscard]] bool can_be_asked_early() const override { return true; }
  [[nodiscard]] bool concerns(StateView state) const override { return !counts_ || counts_(state); }
  // The edges of the loop have no labels.
  std::optional<Answer> ask(Workshop& workshop, const Candidates& candidates) const override;

 private:
  std::span<const std::uint8_t> labels_;
  std::function<bool(StateView)> counts_;  // if not every state does
};

}  // namespace hanrei::engine

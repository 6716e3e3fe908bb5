#pragma once

#include "engine/graph_question.hpp"

namespace hanrei::engine {

// Is there a state from which the predicate can never hold again? The answer is the nearest.
class TrapQuestion final : public GraphQuestion {
 public:
  explicit TrapQuestion(PredicateId predicate) : predicate_(predicate) {}

  [[nodiscard]] bool can_be_asked_early() const override { return false; }
  [[nodiscard]] bool concerns(StateView /*state*/) const override { return true; }
  std::optional<Answer> ask(Workshop& workshop, const Candidates& candidates) const override;

 private:
  PredicateId predicate_;
};

}  // namespace hanrei::engine

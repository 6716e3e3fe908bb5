#pragma once

#include "engine/graph_question.hpp"
#include "engine/temporal/product.hpp"

namespace hanrei::engine {

// Is there a cycle that the automaton accepts? If `fair`, each process must also move on it, or be unable to
// somewhere. The answer is the nearest state of any such component, and a short loop from there.
class LassoQuestion final : public GraphQuestion {
 public:
  LassoQuestion(const Product& product, bool fair) : product_(product), fair_(fair) {}

  [[nodiscard]] bool can_be_asked_early() const override { return true; }
  [[nodiscard]] bool concerns(StateView state) const override { return product_.may_recur(state); }
  std::optional<Answer> ask(Workshop& workshop, const Candidates& candidates) const override;

 private:
  const Product& product_;
  bool fair_;
};

}  // namespace hanrei::engine

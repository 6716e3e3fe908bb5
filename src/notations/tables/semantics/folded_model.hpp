#pragma once

#include "notations/tables/semantics/folding.hpp"

namespace hanrei::tables {

// A model with its environment folded. Its runs turn into runs of the plain model, with the environment's moves.
class FoldedModel final : public TableModel {
 public:
  FoldedModel(std::shared_ptr<const TableModel> plain, Folding folding, const Budget& budget);

  [[nodiscard]] std::vector<engine::State> initial_states() const override;
  [[nodiscard]] const Model& plain() const override { return *plain_; }
  [[nodiscard]] engine::Run plain_run(engine::Run run) const override;
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override;

 private:
  [[nodiscard]] engine::State folded_state(engine::StateView plain_state) const;
  // Appends the fewest moves of the environment that allow the step, and then the step.
  void unfold(const engine::Step& step, engine::Run& run) const;

  std::shared_ptr<const TableModel> plain_;
  std::vector<FoldedProcess> folded_;
  const Budget& budget_;
};

}  // namespace hanrei::tables

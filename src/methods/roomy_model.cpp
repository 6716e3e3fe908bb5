#include "methods/roomy_model.hpp"

namespace hanrei::methods {

std::vector<engine::Step> steps_from(const engine::Model& model, engine::StateView state, const Budget& budget) {
  std::vector<engine::Step> steps;
  model.for_each_step(state, [&](const engine::Step& step) {
    if (step.fault && engine::is_outgrowth(*step.fault)) throw NoRoom(step);
    budget.check_memory();
    steps.push_back(step);
  });
  return steps;
}

std::vector<engine::Stretch> stretches_from(const engine::Model& model, engine::StateView state,
                                            std::optional<std::uint32_t> holder, const Budget& budget) {
  budget.check_memory();
  std::vector<engine::Stretch> stretches = model.stretches_from(state, holder);
  for (const auto& [step, next_holder] : stretches) {
    if (step.fault && engine::is_outgrowth(*step.fault)) throw NoRoom(step);
  }
  return stretches;
}

bool passes_over(const engine::Step& step, const engine::Step& failure) {
  const auto failing = parts_of(failure);
  const auto is_same = [](const engine::Step& a, const engine::Step& b) {
    return a.label == b.label && a.choices == b.choices;
  };
  return failure.fault && parts_of(step).size() >= failing.size() + (step.fault ? 1 : 0) &&
         std::ranges::equal(failing, parts_of(step).first(failing.size()), is_same);
}

}  // namespace hanrei::methods

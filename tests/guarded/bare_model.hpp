#pragma once

#include "guarded/guarded_model.hpp"

namespace hanrei::testing {

// A program with no notation to describe it. Predicate 0 says where it may rest.
class BareModel : public guarded::GuardedModel {
 public:
  explicit BareModel(guarded::Program program) : GuardedModel(std::move(program), Budget()) {}

  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override {
    return {{"word", std::to_string(state[0])}};
  }
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& /*step*/,
                                                      engine::StateView /*source*/) const override {
    return {};
  }
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& /*step*/) const override {
    return {engine::Kind::runtime_error, ""};
  }
  [[nodiscard]] std::string describe_deadlock(engine::StateView /*state*/) const override { return ""; }
};

}  // namespace hanrei::testing

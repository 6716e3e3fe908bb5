#pragma once

#include "notations/csp/machines/narrator.hpp"
#include "notations/csp/machines/plan.hpp"

namespace hanrei::csp {

// Its labels are the positions of its rules. The members that describe are for one thread at a time.
class NetworkModel : public engine::Model {
 public:
  NetworkModel(Network network, Narrator& narrator);

  [[nodiscard]] const Network& network() const { return network_; }

  [[nodiscard]] std::size_t state_bits() const override { return network_.state_bits; }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return {engine::State(state_words())}; }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] bool has_portable_words() const override { return true; }
  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override;
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override;
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override;
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override;

 protected:
  [[nodiscard]] Narrator& narrator() const { return narrator_; }

 private:
  Network network_;
  Narrator& narrator_;
  Plan reference_;
  Plan fastest_;
};

}  // namespace hanrei::csp

#include "notations/csp/machines/network_model.hpp"

namespace hanrei::csp {

NetworkModel::NetworkModel(Network network, Narrator& narrator)
    : network_(std::move(network)),
      narrator_(narrator),
      reference_(network_, engine::Speed::reference),
      fastest_(network_, engine::Speed::fastest) {}

std::unique_ptr<engine::Explorer> NetworkModel::explorer(engine::Speed speed) const {
  return explorer_for(speed == engine::Speed::reference ? reference_ : fastest_);
}

void NetworkModel::for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const {
  engine::Successors steps(state_words());
  explorer_for(reference_)->expand(state, steps);
  for (const engine::FailedStep& failure : steps.failures()) visit({.label = failure.label, .fault = failure.fault});
  for (std::size_t step = 0; step < steps.size(); ++step)
    visit({.label = steps.label(step), .target = {steps.state(step).begin(), steps.state(step).end()}});
}

std::vector<engine::NamedValue> NetworkModel::describe_state(engine::StateView state) const {
  std::vector<engine::NamedValue> values;
  const bool has_terminated = network_.has_terminated(state.data());
  for (const Network::Component& component : network_.components) {
    if (component.name.empty()) continue;
    values.push_back({component.name, has_terminated
                                          ? "finished"
                                          : narrator_.name_of_state(*component.table, component.read(state.data()))});
  }
  return values;
}

engine::StepDescription NetworkModel::describe_step(const engine::Step& step, engine::StateView source) const {
  if (step.fault) return {.actor = network_.components.front().name, .event = "error"};
  const Network::Rule& rule = network_.rules[static_cast<std::size_t>(step.label)];
  return source.empty() ? narrator_.outline(network_, rule)
                        : narrator_.describe(narrator_.happening(network_, rule, source));
}

engine::FaultDescription NetworkModel::describe_fault(const engine::Step& step) const {
  return narrator_.fault(step.fault.value_or(engine::FaultId{}));
}

std::string NetworkModel::describe_deadlock(engine::StateView /*state*/) const {
  return "the process refuses everything, and has not terminated";
}

}  // namespace hanrei::csp

#include "engine/refinement/specification.hpp"

namespace hanrei::engine {

Specification::Specification(std::unique_ptr<Transitions> transitions, Observation observation, Reading reading,
                             bool may_reduce, const Budget& budget)
    : observation(observation),
      graph_(std::move(transitions), reading == Reading::resolved, budget),
      reading_(reading),
      may_reduce_(may_reduce),
      start_(node_of(NormalGraph::first_kernel)) {
  // The first nodes get their numbers here, so that a counterexample among them does not depend on scheduling.
  const Trouble at_start = troubles;
  work_in_advance(4096, false);
  troubles = at_start;
}

void Specification::work_out_whole() { is_whole_ = work_in_advance(std::uint64_t{1} << 24U, true); }

bool Specification::work_in_advance(std::uint64_t most_work, bool stops_at_trouble) {
  for (std::uint32_t node = 0; node < graph_.size(); ++node) {
    for (const Arc arc : graph_[node].afters) {
      if (graph_.work() >= most_work || (node_of(arc.target) == trouble && stops_at_trouble)) return false;
    }
  }
  return true;
}

std::uint32_t Specification::node_of(std::uint32_t kernel) {
  constexpr std::uint64_t work_worth_saving = 1U << 16U;
  if (may_reduce_ && graph_.work() > work_worth_saving + (8 * graph_.states())) {
    troubles.needs_reduction = true;
    return trouble;
  }
  try {
    const std::uint32_t node = graph_.node_of(kernel);
    if (!graph_[node].diverges) return node;
    if (reading_ == Reading::as_it_is) return observation == Observation::failures_divergences ? anything : node;
    if (reading_ == Reading::determined) return node;
    troubles.needs_sets = true;
  } catch (const Obstacle& obstacle) {
    troubles.obstacle = obstacle;
  }
  return trouble;
}

std::uint32_t Specification::after(std::uint32_t node, Event event) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Arc>& afters = graph_[node].afters;
  const auto found = std::ranges::lower_bound(afters, event, {}, &Arc::event);
  return found == afters.end() || found->event != event ? forbidden : node_of(found->target);
}

const NormalGraph::Summary& Specification::summary(std::uint32_t node) {
  const std::scoped_lock lock(mutex_);
  return graph_[node];
}

}  // namespace hanrei::engine

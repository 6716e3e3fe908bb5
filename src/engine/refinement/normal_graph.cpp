#include "engine/refinement/normal_graph.hpp"

namespace hanrei::engine {

void add_minimal(const NormalGraph::Events& events, std::vector<NormalGraph::Events>& acceptances) {
  if (std::ranges::any_of(acceptances, [&](const auto& old) { return std::ranges::includes(events, old); })) return;
  std::erase_if(acceptances, [&](const auto& old) { return std::ranges::includes(old, events); });
  acceptances.push_back(events);
}

std::optional<NormalGraph::Events> acceptance_of(std::span<const Arc> arcs) {
  if (std::ranges::binary_search(arcs, tick, {}, &Arc::event)) return NormalGraph::Events{tick};
  if (!arcs.empty() && arcs[0].event == tau) return std::nullopt;
  NormalGraph::Events events;
  for (const Arc arc : arcs) {
    if (events.empty() || events.back() != arc.event) events.push_back(arc.event);
  }
  return events;
}

NormalGraph::NormalGraph(std::unique_ptr<Transitions> transitions, bool picks_one, const Budget& budget)
    : transitions_(std::move(transitions)), picks_one_(picks_one), budget_(budget) {
  kernels_.add(std::vector<std::uint32_t>{0});
}

// Depth-first, so that a tau back to an open state shows divergence, which is the answer.
bool NormalGraph::close(std::uint32_t kernel, std::vector<std::uint32_t>& members) {
  ++visit_;
  bool diverges = false;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> path;  // a state, and how many of its arcs are done
  const auto enter = [&](std::uint32_t state) {
    if (state >= marks_.size()) marks_.resize(std::size_t{state} + 1);
    if (marks_[state].visit == visit_) {
      diverges |= marks_[state].is_open;
      return;
    }
    if (++work_ % 1024 == 0) budget_.check();
    marks_[state] = {visit_, true};
    members.push_back(state);
    path.emplace_back(state, 0);
  };
  for (const std::uint32_t start : kernels_[kernel]) {
    for (enter(start); !path.empty();) {
      const auto [state, done] = path.back();
      const std::span<const Arc> arcs = transitions_->from(state);
      if (done < arcs.size() && arcs[done].event == tau) {
        ++path.back().second;
        enter(arcs[done].target);
      } else if (picks_one_ && done == 0) {
        members = {state};
        return false;
      } else {
        marks_[state].is_open = false;
        path.pop_back();
      }
    }
  }
  std::ranges::sort(members);
  return diverges;
}

NormalGraph::Summary NormalGraph::summarise(std::span<const std::uint32_t> members) {
  Summary summary;
  std::vector<Arc> visible;
  for (const std::uint32_t state : members) {
    const std::span<const Arc> arcs = transitions_->from(state);
    if (const auto events = acceptance_of(arcs)) add_minimal(*events, summary.acceptances);
    visible.insert(visible.end(), std::ranges::upper_bound(arcs, tau, {}, &Arc::event), arcs.end());
  }
  std::ranges::sort(visible);
  std::vector<std::uint32_t> targets;
  for (std::size_t i = 0; i < visible.size(); ++i) {
    if (targets.empty() || targets.back() != visible[i].target) targets.push_back(visible[i].target);
    if (i + 1 < visible.size() && visible[i + 1].event == visible[i].event) continue;
    summary.afters.push_back({visible[i].event, kernels_.add(targets)});
    targets.clear();
  }
  return summary;
}

std::uint32_t NormalGraph::node_of(std::uint32_t kernel) {
  if (kernel >= closures_.size()) closures_.resize(kernels_.size());
  if (closures_[kernel] != 0) return closures_[kernel] - 1;
  std::vector<std::uint32_t> members;
  const bool diverges = close(kernel, members);
  const std::uint32_t node = nodes_.add(members);
  if (node == summaries_.size()) summaries_.emplace_back(summarise(members)).diverges = diverges;
  closures_[kernel] = node + 1;
  return node;
}

}  // namespace hanrei::engine

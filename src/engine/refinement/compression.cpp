#include "engine/refinement/compression.hpp"

#include <bit>
#include <unordered_set>

#include "engine/refinement/bisimulation.hpp"
#include "engine/refinement/normal_graph.hpp"

namespace hanrei::engine {
namespace {

// `summary_of` gives arcs to other nodes. Each acceptance that is less than all they offer becomes a state.
Lts from_summaries(const std::function<NormalGraph::Summary(std::uint32_t)>& summary_of, const Budget& budget) {
  // Nodes have the even numbers.
  std::vector<std::vector<Arc>> stable_states;
  const auto arcs_of = [&](std::uint32_t state, std::vector<Arc>& arcs) {
    if (state % 2 == 1) {
      arcs = std::move(stable_states[state / 2]);
      return;
    }
    const NormalGraph::Summary summary = summary_of(state / 2);
    for (const auto [event, node] : summary.afters) arcs.push_back({event, 2 * node});
    const std::vector<Arc> visible = arcs;
    if (summary.diverges) arcs.push_back({tau, state});
    if (!summary.diverges && summary.acceptances.size() == 1 && summary.acceptances[0] == acceptance_of(visible))
      return;
    for (const NormalGraph::Events& acceptance : summary.acceptances) {
      arcs.push_back({tau, static_cast<std::uint32_t>((2 * stable_states.size()) + 1)});
      std::vector<Arc>& offered = stable_states.emplace_back();
      for (const Event event : acceptance)
        offered.push_back(*std::ranges::lower_bound(visible, event, {}, &Arc::event));
    }
  };
  return minimised(reachable_part(0, arcs_of, budget), Equivalence::strong, budget);
}

// The states that taus lead to from `starts`, which are among them only if they are reached again.
std::unordered_set<std::uint32_t> behind_taus(const Lts& lts, std::vector<std::uint32_t> open) {
  std::unordered_set<std::uint32_t> reached;
  while (!open.empty()) {
    const std::uint32_t state = open.back();
    open.pop_back();
    for (const auto [event, target] : lts[state]) {
      if (event == tau && target != state && reached.insert(target).second) open.push_back(target);
    }
  }
  return reached;
}

}  // namespace

Lts normalised(const Lts& lts, const Budget& budget) {
  NormalGraph graph(std::make_unique<Tabulated>(minimised(lts, Equivalence::branching, budget)), false, budget);
  graph.node_of(NormalGraph::first_kernel);
  return from_summaries(
      [&](std::uint32_t node) {
        NormalGraph::Summary summary = graph[node];
        for (Arc& arc : summary.afters) arc.target = graph.node_of(arc.target);
        return summary;
      },
      budget);
}

// A state takes over all that its taus lead to. Of the targets of one event, those behind another's taus are dropped.
Lts without_diamonds(const Lts& lts, const Budget& budget) {
  Lts reduced = minimised(lts, Equivalence::branching, budget);
  const auto summary_of = [&](std::uint32_t state) {
    budget.check();
    NormalGraph::Summary summary;
    std::unordered_set<std::uint32_t> members = behind_taus(reduced, {state});
    members.insert(state);
    std::vector<Arc> visible;
    for (const std::uint32_t member : members) {
      if (const auto events = acceptance_of(reduced[member])) add_minimal(*events, summary.acceptances);
      for (const Arc arc : reduced[member]) {
        summary.diverges |= arc == Arc{tau, member};
        if (arc.event != tau) visible.push_back(arc);
      }
    }
    std::ranges::sort(visible);
    for (std::span<const Arc> rest = visible; !rest.empty();) {
      std::vector<std::uint32_t> targets;
      const Event event = rest[0].event;
      for (; !rest.empty() && rest[0].event == event; rest = rest.subspan(1)) targets.push_back(rest[0].target);
      const auto covered = behind_taus(reduced, targets);
      for (const std::uint32_t target : targets) {
        if (!covered.contains(target)) summary.afters.push_back({event, target});
      }
    }
    return summary;
  };
  Lts result = from_summaries(summary_of, budget);
  return result.size() < reduced.size() ? std::move(result) : std::move(reduced);
}

Lts chased(Transitions& transitions, const Budget& budget) {
  // A cycle of taus is found by Brent's method, and stays as a divergence.
  const auto end_of_taus = [&](std::uint32_t state) {
    std::uint32_t remembered = state;
    for (std::uint64_t taken = 1;; ++taken) {
      const std::span<const Arc> arcs = transitions.from(state);
      if (arcs.empty() || arcs[0].event != tau) return state;
      state = arcs[0].target;
      if (state == remembered) return state;
      if (std::has_single_bit(taken)) remembered = state;
    }
  };
  const auto arcs_of = [&](std::uint32_t state, std::vector<Arc>& arcs) {
    std::ranges::copy(transitions.from(state), std::back_inserter(arcs));
    if (!arcs.empty() && arcs[0].event == tau) {
      arcs = {{tau, state}};
      return;
    }
    for (Arc& arc : arcs) arc.target = end_of_taus(arc.target);
  };
  return reachable_part(end_of_taus(0), arcs_of, budget);
}

Lts prioritised(Transitions& transitions, const std::function<bool(Event, Event)>& outranks, const Budget& budget) {
  const auto arcs_of = [&](std::uint32_t state, std::vector<Arc>& arcs) {
    const std::span<const Arc> all = transitions.from(state);
    std::ranges::copy_if(all, std::back_inserter(arcs), [&](Arc arc) {
      return arc.event <= tick ||
             std::ranges::none_of(all, [&](Arc other) { return outranks(other.event, arc.event); });
    });
  };
  return reachable_part(0, arcs_of, budget);
}

}  // namespace hanrei::engine

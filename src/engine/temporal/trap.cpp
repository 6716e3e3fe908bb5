#include "engine/temporal/trap.hpp"

#include <numeric>

#include "engine/state_graph.hpp"

namespace hanrei::engine {
namespace {

// The nodes in the order of their components, by a counting sort.
std::vector<Node> by_component(const Components& components) {
  std::vector<Node> starts(components.has_cycle.size() + 1);
  for (const std::uint32_t component : components.of_node) ++starts[component + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Node> nodes(components.of_node.size());
  for (Node node = 0; node < nodes.size(); ++node) nodes[starts[components.of_node[node]]++] = node;
  return nodes;
}

}  // namespace

std::optional<GraphQuestion::Answer> TrapQuestion::ask(Workshop& workshop, const Candidates& candidates) const {
  // Where a step fails, nobody knows what would have followed, so that is no trap either.
  std::vector<Truth> is_way_out(candidates.keys.size());
  workshop.share_out(candidates.keys, [&](Expander& expander, std::size_t first_node, Keys part) {
    expander.expand(part, [&](std::size_t first, StateView sources) {
      const auto truths = std::span(is_way_out).subspan(first_node + first, expander.steps.sources());
      expander.explorer->evaluate(predicate_, sources, truths);
      for (const FailedStep& failure : expander.steps.failures()) {
        if (failure.is_fatal && truths[failure.source] == Truth::no) truths[failure.source] = Truth::yes;
      }
    });
  });
  Expander& expander = workshop.expanders.front();
  if (const auto node = candidates.nearest(expander, [&](std::size_t i) { return is_way_out[i] == Truth::undefined; }))
    return Answer{Cause::Form::undefined, *node, {}};

  const StateGraph graph(workshop, candidates.keys);
  const Components components = find_components(graph.edges, {}, workshop.budget);
  std::vector<bool> gets_out(components.has_cycle.size());
  for (const Node node : by_component(components)) {
    if (is_way_out[node] == Truth::yes ||
        std::ranges::any_of(graph.edges[node], [&](Node target) { return gets_out[components.of_node[target]]; }))
      gets_out[components.of_node[node]] = true;
  }
  const auto node = candidates.nearest(expander, [&](std::size_t i) { return !gets_out[components.of_node[i]]; });
  return node ? std::optional(Answer{Cause::Form::trap, *node, {}}) : std::nullopt;
}

}  // namespace hanrei::engine

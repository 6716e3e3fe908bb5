#include "engine/refinement/divergence.hpp"

#include <unordered_map>

#include "engine/state_graph.hpp"

namespace hanrei::engine {

std::optional<GraphQuestion::Answer> DivergenceQuestion::ask(Workshop& workshop, const Candidates& candidates) const {
  const StateGraph graph(workshop, candidates.keys, labels_);
  const std::vector<std::uint32_t> suspects = nodes_behind_cycles(graph.edges, workshop.pool, workshop.budget);
  if (std::ranges::all_of(suspects, std::logical_not{})) return std::nullopt;
  const Components components = find_components(graph.edges, suspects, workshop.budget);
  Expander& expander = workshop.expanders.front();
  const auto start = candidates.nearest(expander, [&](std::size_t node) {
    return suspects[node] != 0 && components.has_cycle[components.of_node[node]];
  });
  if (!start) return std::nullopt;

  std::unordered_map<Node, Node> parents;
  std::vector<Node> queue{static_cast<Node>(*start)};
  for (std::size_t next = 0; !parents.contains(*start); ++next) {
    for (const Node target : graph.edges[queue[next]]) {
      if (components.of_node[target] == components.of_node[*start] && parents.try_emplace(target, queue[next]).second)
        queue.push_back(target);
    }
  }
  std::vector<Edge> loop;
  for (Node node = *start; loop.empty() || node != *start; node = parents.at(node))
    loop.push_back({{}, expander.state_of(candidates.keys[node])});
  std::ranges::reverse(loop);
  return Answer{Cause::Form::lasso, *start, std::move(loop)};
}

}  // namespace hanrei::engine

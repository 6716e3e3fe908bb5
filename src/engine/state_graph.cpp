#include "engine/state_graph.hpp"

namespace hanrei::engine {

static_assert(Workshop::part_size == Digraph::part_size, "each thread fills whole parts");

StateGraph::StateGraph(Workshop& workshop, Keys keys, std::span<const std::uint8_t> labels)
    : edges(keys.size()), numbers_(keys.size(), workshop.budget) {
  Interner::Cursor cursor;
  std::vector<Node> ignored(Workshop::part_size);
  for (std::size_t first = 0; first < keys.size(); first += ignored.size()) {
    workshop.budget.check();
    numbers_.add(keys.subspan(first, std::min(ignored.size(), keys.size() - first)), ignored.data(), cursor);
  }
  workshop.share_out(keys, [&](Expander& expander, std::size_t first_node, Keys part) {
    std::vector<Node> targets;
    expander.expand(part, [&](std::size_t first, StateView /*sources*/) {
      const Successors& steps = expander.steps;
      find_targets(expander, targets);
      for (std::size_t source = 0; source < steps.sources(); ++source) {
        const auto node = static_cast<Node>(first_node + first + source);
        for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step) {
          if (targets[step] != outside && (labels.empty() || labels[static_cast<std::size_t>(steps.label(step))] != 0))
            edges.add_edge(node, targets[step]);
        }
        edges.close(node);
      }
    });
  });
}

void StateGraph::find_targets(Expander& expander, std::vector<Node>& nodes) const {
  const Keys targets = expander.targets();
  nodes.resize(targets.size());
  numbers_.find(targets, nodes.data());
  static_assert(Interner::absent - 1 == outside);
  for (Node& node : nodes) --node;
}

}  // namespace hanrei::engine

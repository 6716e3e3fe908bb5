#include "engine/digraph.hpp"

#include <algorithm>
#include <deque>

namespace hanrei::engine {
namespace {

// The path-based algorithm (Gabow, 2000), with its stacks on the heap.
class ComponentSearch {
 public:
  ComponentSearch(const Digraph& graph, const Budget& budget) : graph_(graph), budget_(budget), order_(graph.size()) {
    found.of_node.assign(graph.size(), Components::none);
  }

  void visit(Node start) {
    if (order_[start] == 0) enter(start);
    while (!path_.empty()) {
      auto& [node, next_edge] = path_.back();
      const auto targets = graph_[node];
      if (next_edge == targets.size()) {
        leave(node);
      } else if (const Node target = targets[next_edge++]; order_[target] == 0) {
        enter(target);
      } else if (order_[target] != finished) {
        while (roots_.back().order > order_[target]) roots_.pop_back();
        roots_.back().has_cycle = true;
      }
    }
  }

  Components found;

 private:
  static constexpr std::uint32_t finished = ~std::uint32_t{0};

  struct Root {
    std::uint32_t order;
    bool has_cycle = false;
  };

  void enter(Node node) {
    if (++entered_ % 65536 == 0) budget_.check();
    order_[node] = entered_;
    for (const Node target : graph_[node]) __builtin_prefetch(&order_[target]);
    open_.push_back(node);
    roots_.push_back({entered_});
    path_.emplace_back(node, 0);
  }

  void leave(Node node) {
    path_.pop_back();
    if (roots_.back().order != order_[node]) return;
    for (bool done = false; !done; open_.pop_back()) {
      done = open_.back() == node;
      order_[open_.back()] = finished;
      found.of_node[open_.back()] = static_cast<std::uint32_t>(found.has_cycle.size());
    }
    found.has_cycle.push_back(roots_.back().has_cycle);
    roots_.pop_back();
  }

  const Digraph& graph_;
  const Budget& budget_;
  std::vector<std::uint32_t> order_;
  std::uint32_t entered_ = 0;
  std::deque<Node> open_;
  std::deque<Root> roots_;
  std::deque<std::pair<Node, std::uint32_t>> path_;
};

void require_per_node(const Digraph& graph, std::size_t bytes, const Budget& budget) {
  if (graph.size() * bytes > mebibyte) budget.require(graph.size() * bytes);
}

}  // namespace

Components find_components(const Digraph& graph, std::span<const std::uint32_t> wanted, const Budget& budget) {
  require_per_node(graph, 2 * sizeof(Node), budget);
  ComponentSearch search(graph, budget);
  for (Node node = 0; node < graph.size(); ++node) {
    if (wanted.empty() || wanted[node] != 0) search.visit(node);
  }
  return std::move(search.found);
}

std::vector<std::uint32_t> nodes_behind_cycles(const Digraph& graph, WorkerPool& pool, const Budget& budget) {
  constexpr std::size_t share = 1024;
  const auto in_shares = [&](std::size_t count, const auto& job) {
    pool.for_each(count > share, (count + share - 1) / share, [&](unsigned worker, std::size_t number) {
      budget.check();
      for (std::size_t i = number * share; i < std::min(count, (number + 1) * share); ++i) job(worker, i);
    });
  };
  require_per_node(graph, sizeof(Node), budget);
  std::vector<std::uint32_t> incoming(graph.size());
  in_shares(graph.size(), [&](unsigned /*worker*/, Node node) {
    for (const Node target : graph[node]) std::atomic_ref(incoming[target]).fetch_add(1, std::memory_order_relaxed);
  });
  std::vector<Node> bare;
  for (Node node = 0; node < graph.size(); ++node) {
    if (incoming[node] == 0) bare.push_back(node);
  }
  struct alignas(64) Bared {
    std::vector<Node> nodes;
  };
  std::vector<Bared> bared(pool.size());
  while (!bare.empty()) {
    in_shares(bare.size(), [&](unsigned worker, std::size_t i) {
      for (const Node target : graph[bare[i]]) {
        if (std::atomic_ref(incoming[target]).fetch_sub(1, std::memory_order_relaxed) == 1)
          bared[worker].nodes.push_back(target);
      }
    });
    bare.clear();
    for (auto& [nodes] : bared) {
      bare.insert(bare.end(), nodes.begin(), nodes.end());
      nodes.clear();
    }
  }
  return incoming;
}

}  // namespace hanrei::engine

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/worker_pool.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

using Node = std::uint32_t;

// A directed graph on the numbers from zero up. It is kept in parts, so that threads can each fill their own.
class Digraph {
 public:
  static constexpr std::size_t part_size = 2048;

  explicit Digraph(std::size_t nodes) : size_(nodes), parts_((nodes + part_size - 1) / part_size) {}

  // Within a part, each node must be given its edges, and then be closed, in order.
  void add_edge(Node source, Node target) { parts_[source / part_size].targets.push_back(target); }
  void close(Node source) {
    Part& part = parts_[source / part_size];
    part.starts.push_back(static_cast<std::uint32_t>(part.targets.size()));
    if (part.starts.size() > part_size) part.targets.shrink_to_fit();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const Node> operator[](Node source) const {
    const Part& part = parts_[source / part_size];
    const std::size_t at = source % part_size;
    return {part.targets.data() + part.starts[at], part.targets.data() + part.starts[at + 1]};
  }

 private:
  struct alignas(64) Part {
    std::vector<std::uint32_t> starts{0};
    std::vector<Node> targets;
  };

  std::size_t size_;
  std::vector<Part> parts_;
};

// The strongly connected components, numbered so that no edge leads to a higher one.
struct Components {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  std::vector<std::uint32_t> of_node;
  std::vector<bool> has_cycle;
};

// Only nodes with a non-zero entry in `wanted` are given a component, and what they lead to. Empty means all.
Components find_components(const Digraph& graph, std::span<const std::uint32_t> wanted, const Budget& budget);

// Non-zero for the nodes that a cycle leads to. The rest are peeled away on all threads (Cerna and Pelanek, 2003).
std::vector<std::uint32_t> nodes_behind_cycles(const Digraph& graph, WorkerPool& pool, const Budget& budget);

}  // namespace hanrei::engine

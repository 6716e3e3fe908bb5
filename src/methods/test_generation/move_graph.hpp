#pragma once

#include <map>

#include "engine/compilation.hpp"
#include "methods/test_generation/targets.hpp"

namespace hanrei::methods {

// The states of a model that lie nearest to its start, and between them the steps that do not fail, each with the
// arrows that it takes.
class MoveGraph {
 public:
  using Node = std::uint32_t;

  struct Stride {
    std::uint32_t actor;
    ArrowNumber arrow;
  };
  struct Edge {
    Node target;
    std::uint32_t action;
  };
  struct Path {
    Node start = 0;
    std::vector<Edge> edges;
  };

  MoveGraph(const engine::Model& model, const Targets& targets, engine::CompilePolicy compile, const Budget& budget);

  // Until this many states have their edges, or all have. Throws NoRoom and LimitReached.
  void grow(std::size_t expanded);
  [[nodiscard]] bool is_complete() const { return expanded() == size(); }

  [[nodiscard]] std::size_t size() const { return states_.size() / words_; }
  [[nodiscard]] std::size_t expanded() const { return ends_.size() - 1; }
  // The initial states are the first nodes.
  [[nodiscard]] Node starts() const { return starts_; }
  [[nodiscard]] std::span<const Edge> edges_from(Node node) const {
    return node < expanded() ? std::span(edges_).subspan(ends_[node], ends_[node + 1] - ends_[node])
                             : std::span<const Edge>();
  }
  [[nodiscard]] std::span<const Stride> strides_of(std::uint32_t action) const { return actions_[action]; }
  [[nodiscard]] std::size_t action_count() const { return actions_.size(); }
  [[nodiscard]] std::size_t actor_count() const { return actors_.size(); }

  [[nodiscard]] std::vector<engine::Run> runs_along(std::span<const Path> paths);

 private:
  static constexpr Node no_node = ~Node{0};

  [[nodiscard]] engine::StateView state_of(Node node) const {
    return std::span(states_).subspan(node * words_, words_);
  }
  [[nodiscard]] std::size_t slot_for(engine::StateView state) const;
  void make_room(std::size_t states);
  Node node_of(engine::StateView state) { return node_of(state, slot_for(state)); }
  Node node_of(engine::StateView state, std::size_t slot);
  std::uint32_t action_of(engine::Label label);
  std::uint32_t action_of(const engine::Step& step);
  void expand_batch();
  void expand_by_reference();

  const engine::Model& model_;
  const Targets& targets_;
  const Budget& budget_;
  engine::Compilation compilation_;
  std::unique_ptr<engine::Explorer> explorer_;
  std::size_t words_;
  engine::Successors steps_;
  engine::State states_;
  std::vector<Node> slots_;
  std::vector<std::size_t> homes_;  // the first slot for each step of the batch
  Node starts_ = 0;
  std::vector<std::size_t> ends_{0};
  std::vector<Edge> edges_;
  std::vector<std::vector<Stride>> actions_;
  std::vector<std::optional<std::uint32_t>> label_actions_;
  std::map<std::vector<engine::Label>, std::uint32_t> joined_actions_;
  std::map<std::string, std::uint32_t> actors_;
};

}  // namespace hanrei::methods

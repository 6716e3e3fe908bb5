#pragma once

#include <deque>

#include "engine/refinement/unfolding.hpp"

namespace hanrei::engine {

// The normal form of a specification (Roscoe, "Model-checking CSP", 1994), worked out as far as it is asked about.
// A node is the set of states that one trace can lead to. For one thread at a time; its members throw Obstacle.
class NormalGraph {
 public:
  using Events = std::vector<Event>;  // sorted

  struct Summary {
    std::vector<Arc> afters;          // one for each event, to a kernel: the targets before any tau
    std::vector<Events> acceptances;  // the least that a stable state offers; one that can terminate offers only that
    bool diverges = false;
  };

  // With `picks_one`, a node is a single stable state if one can be reached, which resolves every choice one way.
  NormalGraph(std::unique_ptr<Transitions> transitions, bool picks_one, const Budget& budget);

  static constexpr std::uint32_t first_kernel = 0;
  std::uint32_t node_of(std::uint32_t kernel);
  // It never moves.
  [[nodiscard]] const Summary& operator[](std::uint32_t node) const { return summaries_[node]; }
  [[nodiscard]] std::uint32_t size() const { return summaries_.size(); }

  // How many states have been visited, and how many distinct ones.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] std::uint64_t states() const { return marks_.size(); }

 private:
  struct Mark {
    std::uint32_t visit = 0;
    bool is_open = false;
  };

  bool close(std::uint32_t kernel, std::vector<std::uint32_t>& members);
  Summary summarise(std::span<const std::uint32_t> members);

  std::unique_ptr<Transitions> transitions_;
  bool picks_one_;
  const Budget& budget_;
  ListTable<std::uint32_t> kernels_;
  ListTable<std::uint32_t> nodes_;
  std::vector<std::uint32_t> closures_;  // by kernel: one more than its node
  std::deque<Summary> summaries_;
  std::vector<Mark> marks_;
  std::uint32_t visit_ = 0;
  std::uint64_t work_ = 0;
};

// Adds `events`, unless they include some that are there; and drops those that include them.
void add_minimal(const NormalGraph::Events& events, std::vector<NormalGraph::Events>& acceptances);
// What a state with these arcs is sure to offer, if it is stable or can terminate.
std::optional<NormalGraph::Events> acceptance_of(std::span<const Arc> arcs);

}  // namespace hanrei::engine

#include "methods/test_generation/ways.hpp"

#include <map>

#include "methods/roomy_model.hpp"

namespace hanrei::methods {
namespace {

// The states within the atomic sequences from one state, which is node 0.
class Interior {
 public:
  Interior(const engine::Model& model, engine::StateView state, const Budget& budget) : budget_(budget), nodes_(1) {
    constexpr std::size_t most_nodes = 1'000'000;
    std::map<std::pair<std::optional<std::uint32_t>, engine::State>, std::size_t> numbers;
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      if (at == most_nodes) throw LimitReached(Limit::states);
      if (at > 0 && !nodes_[at].holder) continue;
      auto stretches =
          stretches_from(model, at == 0 ? state : edges_[nodes_[at].arrival].step.target, nodes_[at].holder, budget);
      nodes_[at].is_end = at > 0 && stretches.empty();
      std::vector<engine::Step> failures;
      for (const engine::Stretch& stretch : stretches) {
        if (stretch.step.fault) failures.push_back(stretch.step);
      }
      for (auto& [step, holder] : stretches) {
        if (step.fault || std::ranges::any_of(failures, std::bind_front(passes_over, std::cref(step)))) continue;
        const auto [entry, is_new] = numbers.try_emplace({holder, step.target}, nodes_.size());
        if (is_new) nodes_.push_back({.holder = holder, .arrival = edges_.size(), .is_end = !holder});
        nodes_[at].leaving.push_back(edges_.size());
        nodes_[entry->second].entering.push_back(edges_.size());
        edges_.push_back({std::move(step), at, entry->second});
      }
    }
    find_ways_out();
  }

  // A way comes by the first arrivals and goes on by the ways out, but for two edges in between. Where those are a
  // first arrival and a way out, they lie on the way that was made for an earlier edge.
  [[nodiscard]] std::vector<engine::Step> ways() const {
    std::vector<engine::Step> steps;
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      const Node& middle = nodes_[edges_[edge].to];
      const bool is_passed = edges_[edge].from > 0 && middle.arrival == edge;
      if (middle.is_end && !is_passed) steps.push_back(way_through(edge, std::nullopt));
      for (const std::size_t next : middle.leaving) {
        if (nodes_[edges_[next].to].can_end() && (!is_passed || middle.way_out != next))
          steps.push_back(way_through(edge, next));
      }
    }
    return steps;
  }

 private:
  struct Node {
    std::optional<std::uint32_t> holder;
    std::size_t arrival = 0;
    bool is_end = false;
    std::vector<std::size_t> leaving;
    std::vector<std::size_t> entering;
    std::optional<std::size_t> way_out;

    [[nodiscard]] bool can_end() const { return is_end || way_out; }
  };
  struct Edge {
    engine::Step step;
    std::size_t from;
    std::size_t to;
  };

  void find_ways_out() {
    std::vector<std::size_t> queue;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].is_end) queue.push_back(node);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::size_t edge : nodes_[queue[next]].entering) {
        if (nodes_[edges_[edge].from].can_end()) continue;
        nodes_[edges_[edge].from].way_out = edge;
        queue.push_back(edges_[edge].from);
      }
    }
  }

  [[nodiscard]] engine::Step way_through(std::size_t edge, std::optional<std::size_t> next) const {
    budget_.check_memory();
    std::vector<std::size_t> path{edge};
    while (edges_[path.back()].from > 0) path.push_back(nodes_[edges_[path.back()].from].arrival);
    std::ranges::reverse(path);
    for (; next; next = nodes_[edges_[*next].to].way_out) path.push_back(*next);
    std::vector<engine::Step> parts;
    for (const std::size_t taken : path) std::ranges::copy(parts_of(edges_[taken].step), std::back_inserter(parts));
    parts.back().target = edges_[path.back()].step.target;
    return joined(std::move(parts));
  }

  const Budget& budget_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<engine::Step> ways_from(const engine::Model& model, engine::StateView state, const Budget& budget) {
  return Interior(model, state, budget).ways();
}

}  // namespace hanrei::methods

#include "methods/test_generation/tours.hpp"

#include <set>
#include <utility>

namespace hanrei::methods {
namespace {

using Node = MoveGraph::Node;
using Path = MoveGraph::Path;

constexpr std::size_t comfortable_length = 40;

class Planner {
 public:
  Planner(const MoveGraph& graph, Targets& targets, const Budget& budget)
      : graph_(graph), targets_(targets), budget_(budget), latest_(graph.size(), none) {}

  std::vector<Path> plan(bool counts_pairs) {
    targets_.reopen_all();
    for (const std::uint32_t target : targets_.at_start()) targets_.close(target);
    // A search follows one actor's previous arrow; what the others cover on the way is a gift.
    for (actor_ = 0; actor_ < (counts_pairs ? graph_.actor_count() : 1); ++actor_) {
      while (targets_.has_hope() && add_tour()) continue;
    }
    drop_redundant_tours();
    if (tours_.empty() && graph_.starts() > 0 && !targets_.at_start().empty()) return {Path{}};
    std::vector<Path> paths;
    paths.reserve(tours_.size());
    for (Tour& tour : tours_) paths.push_back(std::move(tour.path));
    return paths;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Tour {
    Path path;
    std::vector<ArrowNumber> previous;  // by actor
    std::set<std::uint32_t> covers;
  };

  // A node, with the previous arrow of the actor if that may yet matter.
  struct Visit {
    MoveGraph::Edge arrival;
    ArrowNumber previous;
    std::uint32_t parent;
    std::uint32_t earlier;  // visit to the same node
  };

  bool add_tour() {
    Tour tour{{}, std::vector(graph_.actor_count(), no_arrow)};
    for (Node start = 0; start < graph_.starts(); ++start) visit({start, 0}, no_arrow, none);
    if (!go_on(tour, std::numeric_limits<std::size_t>::max())) return false;
    const std::size_t longest = std::max(comfortable_length, 2 * tour.path.edges.size());
    do {
      visit(tour.path.edges.back(), tour.previous.empty() ? no_arrow : tour.previous[actor_], none);
    } while (go_on(tour, longest - tour.path.edges.size()));
    tours_.push_back(std::move(tour));
    return true;
  }

  void visit(MoveGraph::Edge arrival, ArrowNumber previous, std::uint32_t parent) {
    if (!targets_.starts_open_pair(previous)) previous = no_arrow;
    std::uint32_t& latest = latest_[arrival.target];
    for (std::uint32_t other = latest; other != none; other = visits_[other].earlier) {
      if (visits_[other].previous == previous || previous == no_arrow) return;
    }
    visits_.push_back({arrival, previous, parent, latest});
    latest = static_cast<std::uint32_t>(visits_.size() - 1);
  }

  // From the visits that have been made, to the nearest open target within so many steps.
  bool go_on(Tour& tour, std::size_t most_steps) {
    const auto last = search(most_steps);
    if (last) {
      std::vector<MoveGraph::Edge> edges;
      const Visit* at = &*last;
      for (; at->parent != none; at = &visits_[at->parent]) edges.push_back(at->arrival);
      if (tour.path.edges.empty()) tour.path.start = at->arrival.target;
      std::for_each(edges.rbegin(), edges.rend(), [&](MoveGraph::Edge edge) { take(edge, tour); });
    }
    for (const Visit& made : visits_) latest_[made.arrival.target] = none;
    visits_.clear();
    return last.has_value();
  }

  std::optional<Visit> search(std::size_t most_steps) {
    std::size_t level_end = 0;
    for (std::uint32_t at = 0; at < visits_.size(); ++at) {
      if (at == level_end) {
        if (most_steps-- == 0) break;
        level_end = visits_.size();
      }
      if (at % 4096 == 0) budget_.check_memory();
      for (const MoveGraph::Edge edge : graph_.edges_from(visits_[at].arrival.target)) {
        ArrowNumber previous = visits_[at].previous;
        if (covers_more(edge.action, previous)) return Visit{edge, previous, at, none};
        visit(edge, previous, at);
      }
    }
    return std::nullopt;
  }

  bool covers_more(std::uint32_t action, ArrowNumber& previous) const {
    bool is_new = false;
    for (const auto [actor, arrow] : graph_.strides_of(action)) {
      const bool is_paired = actor == actor_ && targets_.starts_open_pair(previous);
      targets_.for_each_covered(is_paired ? previous : no_arrow, arrow,
                                [&](std::uint32_t target) { is_new |= targets_.is_open(target); });
      if (actor == actor_) previous = arrow;
    }
    return is_new;
  }

  void take(MoveGraph::Edge edge, Tour& tour) {
    tour.path.edges.push_back(edge);
    for (const auto [actor, arrow] : graph_.strides_of(edge.action)) {
      targets_.for_each_covered(std::exchange(tour.previous[actor], arrow), arrow, [&](std::uint32_t target) {
        targets_.close(target);
        tour.covers.insert(target);
      });
    }
  }

  void drop_redundant_tours() {
    std::vector<std::uint32_t> times(targets_.size());
    for (const Tour& tour : tours_) {
      for (const std::uint32_t target : tour.covers) ++times[target];
    }
    std::erase_if(tours_, [&](const Tour& tour) {
      if (std::ranges::any_of(tour.covers, [&](std::uint32_t target) { return times[target] == 1; })) return false;
      for (const std::uint32_t target : tour.covers) --times[target];
      return true;
    });
  }

  const MoveGraph& graph_;
  Targets& targets_;
  const Budget& budget_;
  std::uint32_t actor_ = 0;
  std::vector<Visit> visits_;
  std::vector<std::uint32_t> latest_;  // by node
  std::vector<Tour> tours_;
};

}  // namespace

std::vector<Path> plan_tours(const MoveGraph& graph, Targets& targets, bool counts_pairs, const Budget& budget) {
  return Planner(graph, targets, budget).plan(counts_pairs);
}

}  // namespace hanrei::methods

#include "methods/test_generation/tours.hpp"

#include <stdexcept>
#include <utility>

namespace hanrei::methods {
namespace {

constexpr std::size_t comfortable_length = 40;
constexpr std::size_t any_length = std::numeric_limits<std::size_t>::max();

}  // namespace

TourPlanner::TourPlanner(const MoveGraph& graph, Targets& targets, bool counts_pairs, const Budget& budget)
    : graph_(graph), targets_(targets), counts_pairs_(counts_pairs), budget_(budget), is_wanted_(targets.size()) {
  targets.reopen_all();
  for (const std::uint32_t target : targets.at_start()) targets.close(target);
}

void TourPlanner::plan() {
  latest_.resize(graph_.size(), none);
  for (actor_ = 0; actor_ < graph_.actor_count() && (counts_pairs_ || actor_ == 0) && targets_.has_hope(); ++actor_) {
    survey();
    while (wanted_ > 0) add_tour();
  }
}

// Knowing what cannot be had, the searches after this one need not look for it.
void TourPlanner::survey() {
  wanted_after_.assign(targets_.arrow_count(), 0);
  for (std::uint32_t target = 0; target < targets_.size(); ++target) set_wanted(target, targets_.is_open(target));
  std::vector<bool> is_met(targets_.size());
  visit_starts();
  search(any_length, [&](std::uint32_t target) {
    is_met[target] = true;
    return false;
  });
  for (std::uint32_t target = 0; target < targets_.size(); ++target)
    set_wanted(target, is_wanted_[target] != 0 && is_met[target]);
}

void TourPlanner::set_wanted(std::uint32_t target, bool is_wanted) {
  const int change = (is_wanted ? 1 : 0) - std::exchange(is_wanted_[target], is_wanted ? 1 : 0);
  wanted_ += change;
  if (const ArrowNumber first = targets_.first_of_pair(target); first != no_arrow) wanted_after_[first] += change;
}

void TourPlanner::add_tour() {
  const auto is_wanted = [&](std::uint32_t target) { return is_wanted_[target] != 0; };
  visit_starts();
  MoveGraph::Path stretch = search(any_length, is_wanted);
  if (stretch.edges.empty()) throw std::logic_error("a target that was within reach is not");
  Tour& tour = tours_.emplace_back(Tour{{stretch.start, {}}, std::vector(graph_.actor_count(), no_arrow), {}});
  const std::size_t longest = std::max(comfortable_length, 2 * stretch.edges.size());
  while (!stretch.edges.empty()) {
    for (const MoveGraph::Edge edge : stretch.edges) take(edge, tour);
    visit(stretch.edges.back(), tour.previous[actor_], none);
    stretch = search(wanted_ > 0 ? longest - tour.path.edges.size() : 0, is_wanted);
  }
}

void TourPlanner::visit_starts() {
  for (MoveGraph::Node start = 0; start < graph_.starts(); ++start) visit({start, 0}, no_arrow, none);
}

void TourPlanner::visit(MoveGraph::Edge arrival, ArrowNumber previous, std::uint32_t parent) {
  if (previous != no_arrow && wanted_after_[previous] == 0) previous = no_arrow;
  std::uint32_t& latest = latest_[arrival.target];
  for (std::uint32_t other = latest; other != none; other = visits_[other].earlier) {
    if (previous == no_arrow || visits_[other].previous == previous) return;
  }
  visits_.push_back({arrival, previous, parent, latest});
  latest = static_cast<std::uint32_t>(visits_.size() - 1);
}

// Breadth-first from the visits that have been made. The path is empty if no goal is within so many steps.
template <typename IsGoal>
MoveGraph::Path TourPlanner::search(std::size_t most_steps, const IsGoal& is_goal) {
  std::size_t level_end = 0;
  for (std::uint32_t at = 0; at < visits_.size(); ++at) {
    if (at == level_end) {
      if (most_steps-- == 0) break;
      level_end = visits_.size();
    }
    if (at % 4096 == 0) budget_.check_memory();
    const Visit from = visits_[at];
    for (const MoveGraph::Edge edge : graph_.edges_from(from.arrival.target)) {
      ArrowNumber previous = from.previous;
      bool has_moved = false;
      bool has_arrived = false;
      for (const auto [actor, arrow] : graph_.strides_of(edge.action)) {
        has_moved |= actor == actor_;
        targets_.for_each_covered(actor == actor_ ? std::exchange(previous, arrow) : no_arrow, arrow,
                                  [&](std::uint32_t target) { has_arrived |= is_goal(target); });
      }
      if (has_arrived) return finish_search(Visit{edge, previous, at, none});
      // Once the actor moves, it is all the same how it came here.
      if (!has_moved || from.earlier == none) visit(edge, previous, at);
    }
  }
  return finish_search(std::nullopt);
}

MoveGraph::Path TourPlanner::finish_search(std::optional<Visit> last) {
  MoveGraph::Path path;
  for (; last && last->parent != none; last = visits_[last->parent]) path.edges.push_back(last->arrival);
  if (last) path.start = last->arrival.target;
  std::ranges::reverse(path.edges);
  for (const Visit& made : visits_) latest_[made.arrival.target] = none;
  visits_.clear();
  return path;
}

void TourPlanner::take(MoveGraph::Edge edge, Tour& tour) {
  tour.path.edges.push_back(edge);
  for (const auto [actor, arrow] : graph_.strides_of(edge.action)) {
    targets_.for_each_covered(std::exchange(tour.previous[actor], arrow), arrow, [&](std::uint32_t target) {
      targets_.close(target);
      set_wanted(target, false);
      tour.covers.insert(target);
    });
  }
}

std::vector<MoveGraph::Path> TourPlanner::paths() const {
  if (tours_.empty() && graph_.starts() > 0 && !targets_.at_start().empty()) return std::vector<MoveGraph::Path>(1);
  std::vector<std::uint32_t> times(targets_.size());
  for (const Tour& tour : tours_) {
    for (const std::uint32_t target : tour.covers) ++times[target];
  }
  std::vector<MoveGraph::Path> paths;
  for (const Tour& tour : tours_) {
    if (std::ranges::any_of(tour.covers, [&](std::uint32_t target) { return times[target] == 1; })) {
      paths.push_back(tour.path);
    } else {
      for (const std::uint32_t target : tour.covers) --times[target];
    }
  }
  return paths;
}

}  // namespace hanrei::methods

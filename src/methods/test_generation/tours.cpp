#include "methods/test_generation/tours.hpp"

#include <utility>

namespace hanrei::methods {
namespace {

constexpr std::size_t comfortable_length = 40;
// Further than this, a new test is quicker to find.
constexpr std::size_t most_visits_to_go_on = 30'000;
constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

}  // namespace

TourPlanner::TourPlanner(const MoveGraph& graph, Targets& targets, bool counts_pairs, const Budget& budget)
    : graph_(graph), targets_(targets), counts_pairs_(counts_pairs), budget_(budget), is_wanted_(targets.size()) {
  targets.reopen_all();
  for (const std::uint32_t target : targets.at_start()) targets.close(target);
}

void TourPlanner::plan() {
  latest_.resize(graph_.size(), none);
  for (actor_ = 0; actor_ < graph_.actor_count() && (counts_pairs_ || actor_ == 0) && targets_.has_hope(); ++actor_) {
    const std::vector<Sighting> sightings = survey();
    const std::vector<Visit> surveyed = visits_;
    forget_visits();
    for (const auto& [target, from, edge] : sightings) {
      if (targets_.is_open(target)) add_tour(path_to(surveyed, from, edge));
    }
  }
}

// The open targets within reach, nearest first. Later searches need look for no others.
std::vector<TourPlanner::Sighting> TourPlanner::survey() {
  std::ranges::fill(is_wanted_, 0);
  wanted_after_.assign(targets_.arrow_count(), 0);
  for (std::uint32_t target = 0; target < targets_.size(); ++target) set_wanted(target, targets_.is_open(target));
  is_spent_.assign(graph_.size(), 0);
  std::vector<Sighting> met;
  for (MoveGraph::Node start = 0; start < graph_.starts(); ++start) visit({start, 0}, no_arrow, none);
  search(any_number, any_number, [&](std::uint32_t target, std::uint32_t from, MoveGraph::Edge edge) {
    met.push_back({target, from, edge});
    set_wanted(target, false);
    return false;
  });
  for (std::uint32_t target = 0; target < targets_.size(); ++target) set_wanted(target, false);
  for (const Sighting& sighting : met) set_wanted(sighting.target, true);
  std::ranges::fill(is_spent_, 0);
  return met;
}

void TourPlanner::set_wanted(std::uint32_t target, bool is_wanted) {
  const int change = (is_wanted ? 1 : 0) - std::exchange(is_wanted_[target], is_wanted ? 1 : 0);
  if (const ArrowNumber first = targets_.first_of_pair(target); first != no_arrow) wanted_after_[first] += change;
}

void TourPlanner::add_tour(MoveGraph::Path stretch) {
  Tour& tour = tours_.emplace_back(Tour{{stretch.start, {}}, std::vector(graph_.actor_count(), no_arrow), {}});
  const std::size_t longest = std::max(comfortable_length, 2 * stretch.edges.size());
  while (!stretch.edges.empty()) {
    for (const MoveGraph::Edge edge : std::exchange(stretch.edges, {})) take(edge, tour);
    visit(tour.path.edges.back(), tour.previous[actor_], none);
    search(longest - tour.path.edges.size(), most_visits_to_go_on,
           [&](std::uint32_t /*target*/, std::uint32_t from, MoveGraph::Edge edge) {
             stretch = path_to(visits_, from, edge);
             return true;
           });
    forget_visits();
  }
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

// Breadth-first from the visits that have been made, until `meet` is content with a wanted target. Nodes may have
// hundreds of edges, so none is expanded while one that is already there has not been looked at.
template <typename Meet>
void TourPlanner::search(std::size_t most_steps, std::size_t most_visits, const Meet& meet) {
  std::size_t level_end = visits_.size();
  std::size_t steps = 1;
  std::uint32_t expanded = 0;
  for (std::uint32_t at = 0; at < most_visits && steps <= most_steps; ++at) {
    if (at % 4096 == 0) budget_.check();
    while (at == visits_.size()) {
      if (expanded == level_end) {
        level_end = visits_.size();
        ++steps;
      }
      if (expanded == at || steps >= most_steps) return;
      expand(expanded++);
    }
    if (look_from(at, meet)) return;
  }
}

template <typename Meet>
bool TourPlanner::look_from(std::uint32_t at, const Meet& meet) {
  const Visit from = visits_[at];
  if (from.previous == no_arrow && is_spent_[from.arrival.target] != 0) return false;
  bool is_done = false;
  for (const MoveGraph::Edge edge : graph_.edges_from(from.arrival.target)) {
    ArrowNumber previous = from.previous;
    for (const auto [actor, arrow] : graph_.strides_of(edge.action)) {
      targets_.for_each_covered(
          actor == actor_ ? std::exchange(previous, arrow) : no_arrow, arrow,
          [&](std::uint32_t target) { is_done = is_done || (is_wanted_[target] != 0 && meet(target, at, edge)); });
    }
    if (is_done) return true;
  }
  is_spent_[from.arrival.target] = 1;
  return false;
}

void TourPlanner::expand(std::uint32_t at) {
  const Visit from = visits_[at];
  for (const MoveGraph::Edge edge : graph_.edges_from(from.arrival.target)) {
    ArrowNumber previous = from.previous;
    bool has_moved = false;
    for (const auto [actor, arrow] : graph_.strides_of(edge.action)) {
      has_moved |= actor == actor_;
      if (actor == actor_) previous = arrow;
    }
    // Once the actor moves, it is all the same how it came here.
    if (!has_moved || from.earlier == none) visit(edge, previous, at);
  }
}

void TourPlanner::forget_visits() {
  for (const Visit& made : visits_) latest_[made.arrival.target] = none;
  visits_.clear();
}

MoveGraph::Path TourPlanner::path_to(std::span<const Visit> visits, std::uint32_t visit, MoveGraph::Edge last) {
  MoveGraph::Path path{0, {last}};
  for (; visits[visit].parent != none; visit = visits[visit].parent) path.edges.push_back(visits[visit].arrival);
  path.start = visits[visit].arrival.target;
  std::ranges::reverse(path.edges);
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

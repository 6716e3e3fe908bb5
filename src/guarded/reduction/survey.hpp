#pragma once

#include <unordered_map>

#include "guarded/analysis.hpp"
#include "support/budget.hpp"

namespace hanrei::guarded {

// An element of a variable, or the whole of a long array.
using Cell = std::uint32_t;
using Cells = std::vector<Cell>;  // sorted

struct Point {
  std::uint32_t process = 0;
  std::uint32_t location = 0;

  friend auto operator<=>(const Point&, const Point&) = default;
};

struct Move {
  Point from;
  Interval to;
  bool is_met = false;
};

struct StepFacts {
  Step* step = nullptr;
  std::vector<Move> moves;  // of the process that takes the step, and then of those that it moves along
  Cells reads;              // in the conditions that lead to it too
  Cells writes;
  Cells kills;                   // written for sure
  bool looks_at_others = false;  // at their queues or locations
};

struct QueueUse {
  Cell length;
  Waiting::Role role;
  Expr ready;
};

// What is done to a process's own variables while it is moved along counts as its own doing.
struct LocationFacts {
  Cells reads;    // not counting queues that are waited on
  Cells writes;   // likewise
  Cells exposed;  // read before the step has written them
  std::vector<QueueUse> queues;
  std::vector<Point> meets;
  std::vector<std::uint32_t> steps;  // that lead away from here, whoever takes them
  bool reads_locations = false;
  bool is_passive = false;  // another process may move it on
  bool is_watched = false;  // a condition or a predicate asks whether the process is here
};

// The read and write sets of a program's steps, from which every reduction works.
class Survey {
 public:
  // Steps may be given more statements afterwards, but must stay where they are.
  Survey(Program& program, std::span<const engine::PredicateId> watched, const Budget& budget);

  [[nodiscard]] const LocationFacts& at(Point point) const { return locations[point.process][point.location]; }
  [[nodiscard]] const StepFacts& facts_of(const Step& step) const { return steps[numbers_.at(&step)]; }
  [[nodiscard]] std::size_t cell_count() const { return first_cells_.back(); }
  // The variable, and the element if the cell is only one.
  [[nodiscard]] std::pair<std::uint32_t, std::optional<Integer>> element_of(Cell cell) const;

  std::vector<StepFacts> steps;
  std::vector<std::vector<LocationFacts>> locations;
  Cells visible;        // to the watched predicates
  Cells always_needed;  // by any predicate, or by steps of no process

 private:
  class Walk;

  const Program& program_;
  std::vector<Cell> first_cells_;
  std::unordered_map<const Step*, std::uint32_t> numbers_;
};

}  // namespace hanrei::guarded

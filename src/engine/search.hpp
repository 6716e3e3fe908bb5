#pragma once

#include "engine/compilation.hpp"
#include "engine/finding.hpp"
#include "engine/goal.hpp"
#include "engine/model.hpp"

namespace hanrei::engine {

struct SearchOptions {
  unsigned threads = 1;
  bool keep_going = false;
  CompilePolicy compile = CompilePolicy::automatic;
  // Called often, on the thread that started the search.
  std::function<void(const Statistics&)> progress;
};

struct SearchOutcome {
  std::vector<Finding> findings;  // nearest first
  bool complete = false;          // every reachable state was expanded
  bool steps_failed = false;      // so some runs were cut short
  std::optional<Limit> limit;
  Statistics statistics;
  std::vector<std::uint8_t> marks;
};

// Breadth-first search on all threads, a level at a time. Unless a limit stops it, the outcome is the same for any
// number of threads: a level is always finished, and ties are broken by comparing states.
SearchOutcome search(const Model& model, std::span<const Goal> goals, const SearchOptions& options,
                     const Budget& budget);

}  // namespace hanrei::engine

#pragma once

#include "engine/refinement/process.hpp"
#include "engine/replay.hpp"
#include "engine/search.hpp"

namespace hanrei::engine {

// What can be seen of a process: its traces; also what it can refuse when it is stable; also where it diverges.
enum class Observation : std::uint8_t { traces, failures, failures_divergences };

struct Refinement {
  enum class Form : std::uint8_t {
    refines,
    deadlock_free,
    divergence_free,
    deterministic,
    // These two are refinements, worded for a process and a trace that it should have.
    can_follow,  // the implementation is the trace
    must_follow  // the specification is the trace
  };

  Form form = Form::refines;
  Observation observation = Observation::failures_divergences;
  std::shared_ptr<ProcessSource> implementation;
  std::shared_ptr<ProcessSource> specification;
};

// It holds if all its parts do, or if it is negated, unless they all do.
struct ProcessClaim {
  std::vector<Refinement> parts;
  bool is_negated = false;
  // If it is set, only the run that it picks from each implementation is looked at. It may throw Obstacle.
  std::function<Replayed(const Model&)> only_run;
  // Only runs without an event of the first, and only once they have had one of each of the second.
  std::vector<PredicateId> avoided;
  std::vector<PredicateId> passed;

  [[nodiscard]] bool is_narrowed() const { return !avoided.empty() || !passed.empty(); }
};

// Gives `check` its verdict, and adds the figures, any limit and any error in the processes to `result`.
void check_claim(const ProcessClaim& claim, const SearchOptions& options, const Budget& budget, Check& check,
                 Statistics& statistics, Result& result);

}  // namespace hanrei::engine

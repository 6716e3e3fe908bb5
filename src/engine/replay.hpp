#pragma once

#include "engine/finding.hpp"
#include "engine/goal.hpp"
#include "engine/model.hpp"

namespace hanrei::engine {

struct Replayed {
  Run run;
  std::optional<std::size_t> loop_start;  // the steps from here on repeat; if there are none, the last state does
};

// Turns a finding into a run of the unreduced model, and confirms by the reference semantics that each step exists.
// Throws std::logic_error if not: that is a fault of ours, never of the model. Nothing if the run does not show the
// cause.
std::optional<Replayed> replay(const Model& model, const Goal& goal, const Finding& finding, bool fair,
                               const Budget& budget);

// Whether a run of a plain model ends in the cause, or for a goal about whole runs, violates it.
bool shows_cause(const Model& model, const Goal& goal, const Cause& cause, const Replayed& replayed, bool fair,
                 const Budget& budget);

// The step from the end of the finding's path that fails with its fault.
Step failing_step(const Model& model, const Finding& finding);

inline const State& state_before(const Run& run, std::size_t step) {
  return step == 0 ? run.start : run.steps[step - 1].target;
}
// The last state of a run; a step that fails leaves it where it was.
const State& last_state(const Run& run);

Trace describe_run(const Model& model, const Replayed& replayed, const Budget& budget);

}  // namespace hanrei::engine

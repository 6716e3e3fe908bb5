#pragma once

#include "engine/finding.hpp"
#include "engine/goal.hpp"
#include "engine/model.hpp"

namespace hanrei::engine {

// Turns a finding into a run of the unreduced model, and confirms by the reference semantics that each step exists
// and that the end shows the cause. Throws std::logic_error if not: that is a fault of ours, never of the model.
Run replay(const Model& model, const Goal& goal, const Finding& finding, const Budget& budget);

// The last state of a run; a step that fails leaves it where it was.
const State& last_state(const Run& run);

Trace describe_run(const Model& model, const Run& run, const Budget& budget);

}  // namespace hanrei::engine

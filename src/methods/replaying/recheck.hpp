#pragma once

#include "engine/notation.hpp"
#include "engine/search.hpp"
#include "methods/replaying/retrace.hpp"
#include "methods/replaying/saved_run.hpp"
#include "methods/roomy_model.hpp"

namespace hanrei::methods {

// No one run shows that orders differ, or that a step is missing. Such a fault cannot be given to recheck().
bool is_shown_by_its_run(const SavedRun& saved);

// Takes a saved run again. It is `violated` if the run still goes wrong, and `holds` if it can be taken whole and its
// fault is gone, or, if it had none, if it does just the same. Otherwise it is `inconclusive`, with where it departs.
// The problem's conditions are those that a way back must avoid.
engine::Check recheck(const engine::Problem& problem, RoomyModel& model, const SavedRun& saved,
                      const engine::SearchOptions& options, const Budget& budget, Listed listed);

}  // namespace hanrei::methods

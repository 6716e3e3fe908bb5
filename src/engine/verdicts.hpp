#pragma once

#include "engine/replay.hpp"
#include "engine/search.hpp"

namespace hanrei::engine {

// In the user's words. The run is one of a plain model, and shows the cause.
Violation violation_of(const Model& model, const Goal& goal, const Cause& cause, const Replayed& replayed,
                       const Budget& budget);

// Replays a finding, and adds it to the check as a violation or a witness.
void add_finding(const Model& model, const Goal& goal, const Finding& finding, bool fair, const Budget& budget,
                 Check& check);

// The verdict on a goal for which nothing was found.
void conclude(const Goal& goal, const SearchOutcome& outcome, Check& check);

}  // namespace hanrei::engine

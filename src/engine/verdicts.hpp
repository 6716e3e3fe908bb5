#pragma once

#include "engine/search.hpp"

namespace hanrei::engine {

// Replays a finding, and adds it to the check as a violation or a witness.
void add_finding(const Model& model, const Goal& goal, const Finding& finding, bool fair, const Budget& budget,
                 Check& check);

// The verdict on a goal for which nothing was found.
void conclude(const Goal& goal, const SearchOutcome& outcome, Check& check);

}  // namespace hanrei::engine

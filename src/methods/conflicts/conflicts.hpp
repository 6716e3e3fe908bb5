#pragma once

#include "engine/notation.hpp"
#include "engine/search.hpp"

namespace hanrei::methods {

// A check for each site: no order of a conflict reaches a fault, and from one state, all orders of one conflict have
// the same outcomes. The goals that state the outcome of a conflict follow, and so does `safety` if a fault needs none.
engine::Result check_conflicts(const engine::Problem& problem, const engine::SearchOptions& options,
                               const Budget& budget);

}  // namespace hanrei::methods

#pragma once

#include "engine/search.hpp"
#include "methods/replaying/saved_run.hpp"

namespace hanrei::methods {

// Like recheck(), for a goal about processes: the run is taken again by the goal's own implementation.
engine::Check recheck_claim(const engine::Goal& goal, const SavedRun& saved, const Budget& budget);

}  // namespace hanrei::methods

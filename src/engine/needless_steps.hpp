#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// A reduction has processes take steps early that have nothing to do with where the run ends. This takes the last steps
// of each process out again, as long as the rest is a run, and `is_good` for its end. It gives up after a while.
void drop_needless_steps(const Model& model, Run& run, const std::function<bool(const Run& end)>& is_good);

}  // namespace hanrei::engine

#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// After a limit: adds to the result the parts of the state that vary most in the sample, and what to try. It says so
// only once.
void explain_size(const Model& model, std::span<const State> sample, Result& result);

}  // namespace hanrei::engine

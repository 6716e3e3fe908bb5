#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// A condition that the run meets late, and that its start does not: avoiding it excludes this way to a fault and leaves
// the others (Aoki narrows formulas so, by hand). Empty if the model can name none. If the last
// state is itself what violates a property, to avoid it would only restate the property.
std::string exclusion_of(const Model& model, const Run& run, bool spares_last_state);

}  // namespace hanrei::engine

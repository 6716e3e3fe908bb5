#pragma once

#include "engine/notation.hpp"

namespace hanrei::eventb {

// Event-B: Rodin projects, and Camille-style text.
const engine::Notation& notation();

}  // namespace hanrei::eventb

#pragma once

#include "engine/notation.hpp"

namespace hanrei::promela {

// Promela, as SPIN 6.5 defines it.
const engine::Notation& notation();

}  // namespace hanrei::promela

#pragma once

#include "engine/notation.hpp"
#include "notations/promela/semantics/system.hpp"

namespace hanrei::promela {

// The request is the one that the system was read by.
std::shared_ptr<const engine::Original> original_of(std::shared_ptr<const System> system, engine::Request request);

}  // namespace hanrei::promela

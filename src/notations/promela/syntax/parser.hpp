#pragma once

#include "engine/notation.hpp"
#include "notations/promela/syntax/spec.hpp"

namespace hanrei::promela {

// Throws InputError at the first fault.
std::unique_ptr<Spec> read_spec(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::promela

#pragma once

#include "notations/eventb/project/machine.hpp"

namespace hanrei::eventb::strengthening {

// The label of a guard that slicing adds.
inline constexpr std::string_view complement_label = "(kept invariant)";

// An abstraction over some variables, after Kobayashi, Ishikawa and Honiden (FM 2016). Guards and invariants that
// mention other variables go, and a value that depends on them becomes a parameter. So that the abstraction is
// consistent, an event that has lost something is given the guard that the remaining invariants hold after it.
// Throws InputError for an unknown name.
Machine sliced(const Machine& machine, std::span<const std::string> variables);

}  // namespace hanrei::eventb::strengthening

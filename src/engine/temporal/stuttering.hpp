#pragma once

#include "engine/temporal/automaton.hpp"

namespace hanrei::engine {

// An automaton that also accepts a run if states are repeated more or less often (Michaud and Duret-Lutz, 2015). If a
// reduced model has no such run, the plain one has none that the original accepts. Nothing if it would be too large.
std::optional<Automaton> closed_under_stuttering(const Automaton& automaton, const Budget& budget);

}  // namespace hanrei::engine

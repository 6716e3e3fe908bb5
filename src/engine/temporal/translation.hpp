#pragma once

#include "engine/temporal/automaton.hpp"

namespace hanrei::engine {

// An automaton for the runs that satisfy the formula, with the atoms of atoms_of(). Nothing if it would be too large.
std::optional<Automaton> translate(const Formula& formula, const Budget& budget);

}  // namespace hanrei::engine

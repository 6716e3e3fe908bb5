#pragma once

#include "notations/promela/semantics/goals.hpp"

namespace hanrei::promela {

// Gives the goal the claim's automaton, or else the reason why there is none.
void read_claim(const Proctype& claim, Predicates& predicates, const Spec& spec, const Budget& budget,
                engine::Goal& goal);

}  // namespace hanrei::promela

#pragma once

#include "notations/eventb/proof/sequent.hpp"
#include "notations/eventb/proof/solver.hpp"

namespace hanrei::eventb {

// Asks the solver for a counter-state with at most `scope` elements in each carrier set and, if `confines_numbers`, as
// many numbers in its sets. Nothing follows from there being none. The hypotheses are to be free of conjunctions.
std::optional<Guess> guess_counter_state(const Sequent& sequent, Solver& solver, std::size_t scope,
                                         bool confines_numbers, Seconds time);

}  // namespace hanrei::eventb

#pragma once

#include "engine/notation.hpp"
#include "notations/eventb/mutation/mutants.hpp"

namespace hanrei::eventb {

// `mutate`: the fate of each mutant, what each invariant catches, and the score.
engine::Result score_invariants(const Project& project, const engine::Request& request, Prover& prover,
                                const Budget& budget);

}  // namespace hanrei::eventb

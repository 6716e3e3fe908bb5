#pragma once

#include "engine/refinement/narrowed_pairs.hpp"

namespace hanrei::engine {

// Replays a finding among the pairs on the implementation's reference semantics, and puts it into words. Throws
// InputError if it is an error in the process itself.
Violation counterexample(const Refinement& refinement, const Process& implementation, Specification* specification,
                         const Pairs& pairs, const NarrowedPairs* narrowed, const Finding& finding,
                         const Budget& budget);

}  // namespace hanrei::engine

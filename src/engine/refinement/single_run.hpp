#pragma once

#include "engine/refinement/pairs.hpp"

namespace hanrei::engine {

// What a search of the pairs would find if the implementation had only this run.
SearchOutcome search_along(const Replayed& replayed, const Pairs& pairs, const Process& implementation,
                           Observation observation);

}  // namespace hanrei::engine

#pragma once

#include "engine/search.hpp"

namespace hanrei::engine {

// Looks for a violation, for a while, in a space that is too large to store: many dives, each of a kind and in an
// order of its own, and with only two bits for a state (Holzmann, Joshi and Groce, "Swarm verification", 2008). It
// misses states, so the outcome is never complete.
SearchOutcome hunt(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
                   const SearchOptions& options, const Budget& budget);

}  // namespace hanrei::engine

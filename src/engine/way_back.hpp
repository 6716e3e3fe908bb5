#pragma once

#include "engine/large/cluster.hpp"
#include "engine/levels.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

struct Destination {
  State state;
  std::size_t depth;
};

// A shortest path to each destination. No parents are stored: each level is expanded once more, and the least
// predecessor is taken. So a search that finds nothing pays nothing, and paths do not depend on the thread count.
std::vector<std::vector<State>> find_paths(Workshop& workshop, const Levels& levels,
                                           std::span<const Destination> destinations, Cluster* cluster);

}  // namespace hanrei::engine

#pragma once

#include "methods/test_generation/move_graph.hpp"

namespace hanrei::methods {

// Few paths that between them cover all that the graph can; those targets are left closed. Each goes on to the nearest
// open target while it is short enough for a person to carry out, and none is there only to repeat the others.
std::vector<MoveGraph::Path> plan_tours(const MoveGraph& graph, Targets& targets, bool counts_pairs,
                                        const Budget& budget);

}  // namespace hanrei::methods

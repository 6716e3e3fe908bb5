#pragma once

#include "engine/examiner.hpp"
#include "engine/graph_question.hpp"

namespace hanrei::engine {

// Looks for a violation far beyond a breadth-first search's reach: a few depth-first searches, each in an order of
// its own and of about `effort` states. The path is shortened afterwards. The outcome does not depend on scheduling.
std::optional<Finding> scout(Workshop& workshop, const Agenda& agenda, const GraphQuestion* question,
                             std::size_t effort);

}  // namespace hanrei::engine

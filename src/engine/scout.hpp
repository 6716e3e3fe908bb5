#pragma once

#include <random>

#include "engine/examiner.hpp"
#include "engine/graph_question.hpp"

namespace hanrei::engine {

// Looks for a violation far beyond a breadth-first search's reach: a few depth-first searches, each in an order of
// its own and of about `effort` states. The path is shortened afterwards. The outcome does not depend on scheduling.
std::optional<Finding> scout(Workshop& workshop, const Agenda& agenda, const GraphQuestion* question,
                             std::size_t effort);

// How a depth-first search chooses among steps.
enum class Order : std::uint8_t { first, last, random, by_label };
// The numbers of the steps, with the one to try first at the end. The salt picks an order of the labels.
void arrange(std::vector<std::size_t>& numbers, const Successors& steps, Order order, std::mt19937_64& random,
             Word salt);
// The cause shows at the end of the path, whose states lie end to end.
Finding shortened_finding(Workshop& workshop, const Agenda& agenda, StateView path, const Cause& cause,
                          std::size_t effort);

}  // namespace hanrei::engine

#pragma once

#include "notations/csp/processes/events.hpp"

namespace hanrei::csp {

struct Move {
  Event event;
  Value target;
};

// Adds the moves of a Term::prefix or a Term::chosen. Their targets are as the evaluator gives them.
void add_prefix_moves(Value prefix, Evaluator& evaluator, Events& events, std::vector<Move>& moves);

}  // namespace hanrei::csp

#pragma once

#include "engine/notation.hpp"
#include "notations/eventb/mutation/mutants.hpp"

namespace hanrei::eventb {

struct Reachability {
  LeavesReachable leaves;           // empty if the machine has no instance, or too many states
  std::vector<std::string> bounds;  // within which it answers
};

// The machine and the budget must outlive it. Throws InputError for a bad bound.
Reachability reachability_of(const Machine& machine, const engine::Request& request, const Budget& budget);

}  // namespace hanrei::eventb

#pragma once

#include "guarded/program.hpp"

namespace hanrei::guarded {

// For each variable, whether a condition, a fault or one of the predicates depends on it, even by way of others.
// The ranges must not be tentative: a condition that a guessed range settles has no loads left, and yet holds only as
// long as the variable is kept and its guess is checked.
std::vector<bool> relevant_variables(const Program& program, std::span<const engine::PredicateId> predicates);

// Takes the others out of the state. They keep their ids, with a range of one value. False if there are none.
bool keep_only(const std::vector<bool>& is_relevant, Program& program);

}  // namespace hanrei::guarded

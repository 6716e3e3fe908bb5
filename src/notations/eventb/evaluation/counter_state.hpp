#pragma once

#include <optional>

#include "notations/eventb/proof/sequent.hpp"
#include "support/budget.hpp"

namespace hanrei::eventb {

// A state where every hypothesis is true and the goal is false, each with no doubt left by a bound. What the guess does
// not give is searched for in small sets. Any thread may call it.
std::optional<CounterState> find_counter_state(const Sequent& sequent, const Guess& guess, Seconds time);

// Of a predicate without free identifiers. Nothing if it is ill-defined, or a bound leaves it in doubt.
std::optional<bool> truth_of(const Formula& predicate, const std::map<std::string, std::size_t>& sizes = {});

}  // namespace hanrei::eventb

#pragma once

#include "notations/eventb/strengthening/mining.hpp"

// The forms in which programmers state invariants, for a machine that was extracted from a program.
namespace hanrei::eventb::strengthening {

// For each variable of an enumerated set and each atom, the values at which the atom is always true, or always false:
// `status ∈ {SHIPPED, DELIVERED} ⇒ paid = TRUE`.
std::vector<Conjecture> mine_stages(std::span<const Formula> atoms, Evidence& evidence);
// That no two members of a set have the same value of a function.
std::vector<Conjecture> keys_of(const Machine& machine);
// `card(lines) ≤ 20`, where a guard compares the two.
std::vector<Conjecture> limits_of(const Machine& machine);

// `x = 0`, where the initialisation says so and no event assigns x.
std::vector<Labelled> fixed_numbers(const Machine& machine);
// The variables that keep one value, and the functions that give one number or truth. In a program, these are the
// fields that a framework sets, such as a version for locking.
std::vector<std::string> unvarying(Evidence& evidence);

// These forms count as short, and `x ≠ 0` or a case for one value of a number as long.
std::size_t length_in_source(const Conjecture& conjecture, std::size_t length);

}  // namespace hanrei::eventb::strengthening

#pragma once

#include <span>

#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb::strengthening {

// Equations with small coefficients that every row meets. A row has a value for each term.
std::vector<Formula> linear_equations(std::span<const Formula> terms, std::span<const std::vector<std::int64_t>> rows);

}  // namespace hanrei::eventb::strengthening

#pragma once

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// A CSPm script with one assertion for each goal that CSP can express, in their order, and a warning for each other.
std::string to_csp(const System& system, std::span<const engine::Goal> goals, const Budget& budget,
                   Diagnostics& diagnostics);

}  // namespace hanrei::tables

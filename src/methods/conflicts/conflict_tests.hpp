#pragma once

#include "methods/test_generation/test_suite.hpp"

namespace hanrei::methods {

inline constexpr std::size_t most_conflict_tests = 50'000;

// A case for each order of each conflict that the design can really take. An order that ends in a fault is a target
// that no case covers. Throws InputError past the limit.
TestSuite generate_conflict_tests(const engine::Problem& problem, const engine::SearchOptions& options,
                                  const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::methods

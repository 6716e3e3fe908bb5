#pragma once

#include <string>

namespace hanrei::testing {

enum class Environments : std::uint8_t { variables, tables };

// A small design in Markdown that may use anything the tables have. About half can go wrong. A seed gives the same
// design everywhere.
std::string random_design(unsigned seed, Environments environments);

// How many seeds a differential test tries: `usual`, times the variable HANREI_TEST_SCALE if that is set.
unsigned seeds_to_try(unsigned usual);
// How many of those seeds must be of some kind, for the test to mean anything.
int least_expected(int usual);

}  // namespace hanrei::testing

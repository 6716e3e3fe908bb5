#pragma once

#include "notations/eventb/formulas/formula.hpp"

// The four rule sets of Kobayashi's report. Each variant is made by one rule at one place. The largest change comes
// first, and no variant is repeated or is the formula itself. The order holds wherever both are well-defined.
namespace hanrei::eventb {

struct Variant {
  Formula formula;
  std::string_view rule;
};

std::vector<Variant> strengthenings(const Formula& predicate);  // each implies the predicate
std::vector<Variant> weakenings(const Formula& predicate);      // the predicate implies each
std::vector<Variant> subsets(const Formula& set);
std::vector<Variant> supersets(const Formula& set);

}  // namespace hanrei::eventb

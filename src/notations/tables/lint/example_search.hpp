#pragma once

#include "notations/tables/design/design.hpp"

namespace hanrei::tables {

// Values that make a condition true, as text: "x = 3, lid = open".
//
// Every combination is tried where there are few. Otherwise the ends of each range and the neighbours of the
// condition's constants are, so an example is always real but may be missed.
std::optional<std::string> find_example(const Design& design, const Expr& condition);

}  // namespace hanrei::tables

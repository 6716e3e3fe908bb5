#pragma once

#include "bridges/conformance/joined/joined_model.hpp"

namespace hanrei::conformance {

// After a whole search that found no fault: the steps that a rule allows in a state that the code reaches, and that no
// run takes. There is one for each rule, nearest first, or only the first.
std::vector<engine::Violation> find_missing(Comparison& comparison, engine::ModelSource& models, bool wants_all);

// Puts the violation at the statement at fault, and the code's values beside the specification's in its trace.
void show_both_sides(const Comparison& comparison, const Disagreement* found, engine::Violation& violation);

// What the verdict rests on, and what no run reached, if the search `is_whole`.
void describe_reach(const Comparison& comparison, bool is_whole, engine::Result& result);

}  // namespace hanrei::conformance

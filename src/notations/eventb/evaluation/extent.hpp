#pragma once

#include "notations/eventb/formulas/formula.hpp"

// What the text of a formula tells about evaluating it.
namespace hanrei::eventb::concrete {

bool is_finite_type(const Type& type);
// Whether a set is likely to be finite. It only chooses among ways to evaluate, each of which knows when it is in
// doubt.
bool is_listable(const Formula& set);
// Whether it is better to ask the set about a value than to list it.
bool is_described(const Formula& set);
bool is_surely_infinite(const Formula& set);
// Whether some operator in it is partial.
bool may_be_undefined(const Formula& formula);

inline bool is_space(Op op) { return is_arrow(op) || op == Op::power_set || op == Op::power_set1; }

}  // namespace hanrei::eventb::concrete

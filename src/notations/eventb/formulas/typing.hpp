#pragma once

#include "notations/eventb/formulas/parser.hpp"

namespace hanrei::eventb {

// These give every expression its type, and enter in the scope the types that they find. They throw FormulaError, and
// then leave the scope as it was.
Formula infer_types(const Formula& formula, Scope& scope, const Type& expected = {});
Assignment infer_types(const Assignment& assignment, Scope& scope);

}  // namespace hanrei::eventb

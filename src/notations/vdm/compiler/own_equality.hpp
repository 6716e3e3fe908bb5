#pragma once

#include "notations/vdm/syntax/tree.hpp"

// A record knows at run time that its type has an `eq` clause. No other value does, so a comparison that would miss
// such a clause is found from the types, and refused.
namespace hanrei::vdm::exec {

inline constexpr const char* equality_not_followed =
    "an 'eq' clause is followed only by '=' and '<>' on values of just its type";

// The `eq` clause of a type, or of the type that it is a name for or makes optional.
const Definition* equality_of(const Type* type);
// Whether comparing two values part by part could pass over an `eq` clause.
bool hides_equality(const Type* type);
// Whether making a value of this type compares such values: the members of a set, or the keys of a map.
bool has_keys_that_hide_equality(const Type* type);

}  // namespace hanrei::vdm::exec

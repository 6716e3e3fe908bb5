#pragma once

#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm {

inline bool is_number(TypeKind kind) { return kind >= TypeKind::nat1 && kind <= TypeKind::real; }

// Whether some value may have both types: VDM's "possible" semantics.
bool may_be(const Type& first, const Type& second);
// The same, but `nil` alone is not enough.
bool may_be_confused(const Type& first, const Type& second);
// Whether every value of `part` is one of `whole`, invariants included, so that no test is needed. No if in doubt.
bool is_within(const Type& part, const Type& whole);
// The types that a value may have, with names, unions and optional types opened. `nil` is among them if it may be.
std::vector<const Type*> alternatives(const Type& type);
// A type that holds the values of both, and few others.
Type* unite(Spec& spec, Type* first, Type* second);
// With `arguments` in place of the type variables called `parameters`.
Type* substitute(Spec& spec, Type* type, const std::vector<std::string>& parameters,
                 const std::vector<Type*>& arguments);

}  // namespace hanrei::vdm

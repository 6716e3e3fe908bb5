#pragma once

#include "notations/java/machine/native.hpp"

// What the natives behind ../patches share.
namespace hanrei::java {

Ref array_with(Machine& vm, std::string_view component, std::span<const Ref> elements);
Ref bytes_with(Machine& vm, std::string_view bytes);
// Of a Method or a Constructor.
const Method& method_behind(Machine& vm, Ref executable);

void add_invocation(Natives& natives);
void add_platform(Natives& natives);

}  // namespace hanrei::java

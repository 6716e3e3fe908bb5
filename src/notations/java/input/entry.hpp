#pragma once

#include "notations/java/input/program.hpp"

namespace hanrei::java::input {

// The user's class that a name means: "a.b.Outer.Inner", or an end of that which only one class has.
// Throws InputError at `place`.
std::string resolve_class(const Program& program, std::string_view name, const Place& place);

struct Driver {
  std::string name;
  std::string bytes;
  SourceFile source;
};

// A main class that calls the method of --entry with every combination of its arguments. Throws InputError.
Driver make_driver(const Program& program, std::string_view entry);

}  // namespace hanrei::java::input

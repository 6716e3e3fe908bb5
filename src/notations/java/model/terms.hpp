#pragma once

#include "notations/java/machine/runtime.hpp"

namespace hanrei::java {

struct Term;
using TermPointer = std::shared_ptr<const Term>;

// An expression of a property.
struct Term {
  // An operator as it is written in Java; "->", "<->", "[]", "<>", "U", "W" or "V"; or one of "number", "null", "text",
  // "static", "field", "element", "length" and "ready".
  std::string_view op;
  char kind = 'Z';  // 'Z', 'J' for any integer, 'D' for any other number, 'L', or 'T' for a temporal formula
  std::vector<TermPointer> operands;
  const Class* type = nullptr;  // of a reference; the class that "ready" asks about
  const Field* field = nullptr;
  Slot bits = 0;
  std::string text;
};

// Throws InputError.
TermPointer parse_term(Runtime& runtime, const std::string& text);

}  // namespace hanrei::java

#pragma once

#include "notations/csp/types/types.hpp"

namespace hanrei::csp {

// What a dot means depends on the types on both its sides, and those may not be known until the definition that it
// stands in is used. So each is a constraint that waits, and a definition's type carries those that are left.
struct DotConstraint {
  enum class Form : std::uint8_t {
    join,     // the items, joined by dots, are the result
    extends,  // the one item is the result, or becomes it when it is given more fields
    members   // the result is what the one item, a set or a product of sets, holds
  };

  struct Item {
    Type type{};
    bool is_pattern = false;  // so it takes one field, or if it comes last, all the rest
  };

  Form form = Form::join;
  std::vector<Item> items;
  Type result{};
  Span span;
};

enum class Patience : std::uint8_t {
  wait,    // conclude only what must be so
  settle,  // where a whole event or value is needed and the counts fit, an unknown is one field
  guess    // it is so in any case
};

// False if it must wait. Throws TypeClash.
bool solve(const DotConstraint& constraint, Patience patience, Types& types);

}  // namespace hanrei::csp

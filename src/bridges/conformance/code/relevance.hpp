#pragma once

#include <functional>

#include "bridges/conformance/code/code_base.hpp"

namespace hanrei::conformance {

// What the specification can see of the code.
struct Interest {
  std::vector<const Method*> methods;  // their calls, arguments and results
  std::vector<const Field*> fields;
  // Whether a call is answered by a stand-in, which ignores its arguments.
  std::function<bool(const Method& called, const Class& receiver)> is_replaced;
};

// The writes to leave out, so that logs and counters do not make the search endless.
struct Irrelevance {
  // Stores that are to store a constant, and calls that would add to a container.
  std::set<std::pair<const Method*, std::size_t>> writes;
  std::vector<const Field*> fields;
};

// A backward slice from what is of interest and from all that could throw, block or loop. Whatever it cannot follow
// counts as relevant: reflection, aliases of a container, and every method of a library but a few that it knows.
Irrelevance find_irrelevance(const CodeBase& code, const Interest& interest, const Budget& budget);

}  // namespace hanrei::conformance

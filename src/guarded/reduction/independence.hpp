#pragma once

#include "guarded/reduction/survey.hpp"

namespace hanrei::guarded {

// A process is independent in a state if its steps there, atomic sequences whole, are invisible and commute with all
// that the others can do before it moves. Its steps are then an ample set (Peled, 1994), and it may as well take them
// at once. To ignore nobody for ever, some state on each cycle must still have all its steps.
struct Independence {
  Expr holds_if = 0;
  bool heads_loop = false;  // every loop of independent locations has one of these
  bool may_be_on_loop = false;
};

using Independences = std::vector<std::vector<Independence>>;  // by process and location

Independences find_independence(const Program& program, const Survey& survey, bool fair, const Budget& budget);

}  // namespace hanrei::guarded

#pragma once

#include <variant>

#include "guarded/expression.hpp"

namespace hanrei::guarded {

using engine::Label;

// A program is run once for a state and yields all its steps. Outside a Step it only reads that state; inside one it
// reads and writes a copy, which becomes the successor. A fault abandons the Step it is in, or else its statement.
struct Statement;
using Block = std::vector<Statement>;

struct If {
  Expr condition;
  Block then;
  Block otherwise;
};

// Runs the case numbered by the value, if there is one. This is what keeps steps indexed instead of scanned.
struct Switch {
  Expr value;
  std::vector<Block> cases;
};

struct Let {
  Local local;
  Expr value;
  Block body;
};

struct Set {
  Local local;
  Expr value;
};

// Runs the body for each value in the local's range.
struct ForEach {
  Local local;
  Block body;
};

// Steps and faults within carry this label, and report the locals around them as their choices.
struct Labelled {
  Label label;
  Block body;
};

// Only the first Step that is reached within is taken: for choices that decide whether, but not how.
struct First {
  Block body;
};

struct Step {
  Block body;
};

struct Assign {
  Variable variable;
  Expr index;
  Expr value;
};

struct Fail {
  FaultId fault;
  Expr value;
};

// Notes that a search came here.
struct Mark {
  std::uint32_t id;
};

// No local is shared across its edge, so it can be compiled as a function of its own.
struct Unit {
  Block body;
};

struct Statement : std::variant<If, Switch, Let, Set, ForEach, Labelled, First, Step, Assign, Fail, Mark, Unit> {
  using variant::variant;

  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), static_cast<const variant&>(*this));
  }
};

// A braced list would copy the statement with everything in it.
inline Block block_of(Statement statement) {
  Block block;
  block.push_back(std::move(statement));
  return block;
}

// Cleared before each state, and read by idle().
inline constexpr std::uint32_t busy_mark = 0;

struct Program {
  std::vector<Variable> variables;  // by id
  std::vector<Integer> start;       // a value for each element of each variable
  std::vector<Block> start_up;      // the steps of each in turn lead from `start` to the initial states
  Block steps;
  std::vector<Expr> predicates;
  std::uint32_t labels = 0;
  std::uint32_t marks = 1;
};

}  // namespace hanrei::guarded

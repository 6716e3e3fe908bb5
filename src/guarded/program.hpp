#pragma once

#include <variant>

#include "guarded/expression.hpp"

namespace hanrei::guarded {

using engine::Label;

// A block is run once for a state and yields its steps. Outside a Step it only reads that state; inside one it reads
// and writes a copy, which becomes the successor. A fault abandons the Step it is in, or else its statement.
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

// Runs the body for each value in the local's range, as long as that is less than `end`.
struct ForEach {
  Local local;
  Block body;
  std::optional<Expr> end;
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

// A process that holds control after a step goes on alone while it can, and the states on the way are not seen.
struct Step {
  Block body;
  std::optional<std::uint32_t> holder;
};

struct Assign {
  Variable variable;
  Expr index;
  Expr value;
};

struct Fail {
  FaultId fault;
  Expr value;
  bool is_fatal = true;  // otherwise it is reported, and the step goes on
};

// Notes that a search came here.
struct Mark {
  std::uint32_t id;
  std::uint8_t value = 1;
};

// No local is shared across its edge, so it can be compiled as a function of its own.
struct Unit {
  Block body;
};

// It only runs its body, and tells reductions that the body waits for something which others can give but never take
// away. To `put` is to add at the back of a queue if there is room, and to `take` is to remove its head: the two
// commute. To `meet` is to switch on the location of another process, and to move it along.
struct Waiting {
  enum class Role : std::uint8_t { put, take, meet };

  Role role;
  Block body;
  std::optional<Expr> length;        // a load of the queue's length
  std::vector<std::uint32_t> items;  // the variables with its contents
  Expr ready;                        // there is room, or a head; it has no locals and cannot fail
};

// The rest are what fusing steps adds, inside a Step.

// Runs its first stage, and from there those that it goes to. It ends where a stage does.
struct Flow {
  std::vector<Block> stages;
};

struct Goto {
  std::optional<std::uint32_t> stage;  // none leaves the Flow
};

// Ends the Step here, with this holder.
struct Suspend {
  std::uint32_t holder;
};

// One of the fused steps is done.
struct Passed {};

struct Statement : std::variant<If, Switch, Let, Set, ForEach, Labelled, First, Step, Assign, Fail, Mark, Unit, Waiting,
                                Flow, Goto, Suspend, Passed> {
  using variant::variant;

  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), static_cast<const variant&>(*this));
  }
  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) {
    return std::visit(std::forward<Visitor>(visitor), static_cast<variant&>(*this));
  }
};

// A braced list would copy the statement with everything in it.
inline Block block_of(Statement statement) {
  Block block;
  block.push_back(std::move(statement));
  return block;
}

inline void append(Block& block, Block more) {
  block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

inline Block when(const Expr& condition, Block body) {
  return condition.is(1) ? std::move(body) : block_of(If{condition, std::move(body), {}});
}

// Calls `visit` for each block directly within a statement.
template <typename AnyStatement, typename Visit>
void for_each_block(AnyStatement& statement, const Visit& visit) {
  statement.visit([&](auto& part) {
    if constexpr (requires { part.body; }) {
      visit(part.body);
    } else if constexpr (requires { part.cases; }) {
      for (auto& body : part.cases) visit(body);
    } else if constexpr (requires { part.stages; }) {
      for (auto& body : part.stages) visit(body);
    } else if constexpr (requires { part.then; }) {
      visit(part.then);
      visit(part.otherwise);
    }
  });
}

// Cleared before each state, and read by idle().
inline constexpr std::uint32_t busy_mark = 0;

struct Location {
  Block steps;
  Block last_resort;  // run only if no process has a step
  bool may_be_held = false;
  bool never_blocks = false;
};

// A part of a program whose steps are chosen by one element of one variable. A step may set another process's location
// only within a Switch on it.
struct Process {
  Variable control;
  Integer element = 0;
  std::vector<Location> locations;
  std::vector<std::uint32_t> variables;  // those that are its own
  bool is_environment = false;

  [[nodiscard]] Expr location() const { return load(control, element); }
};

struct Program {
  std::vector<Variable> variables;  // by id
  std::vector<Integer> start;       // a value for each element of each variable
  std::vector<Block> start_up;      // the steps of each in turn lead from `start` to the initial states
  std::vector<Process> processes;
  Block steps;  // of no process
  std::vector<Expr> predicates;
  std::vector<std::uint32_t> scratch;  // variables that are no part of a state once their value has been used
  std::uint32_t marks = 1;
};

}  // namespace hanrei::guarded

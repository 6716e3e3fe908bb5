#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/successors.hpp"
#include "guarded/arithmetic.hpp"

namespace hanrei::guarded {

using engine::FaultId;

// The language's own faults. A notation numbers its faults from `first_free_fault`.
inline constexpr FaultId division_by_zero{0};
inline constexpr FaultId integer_overflow{1};
inline constexpr FaultId endless_step{2};  // a process would hold control for ever
inline constexpr std::uint32_t first_free_fault = 3;

// A part of the state: `length` integers within `range`.
struct Variable {
  std::uint32_t id = 0;
  Interval range;
  std::uint32_t length = 1;
  bool is_tentative = false;  // any value may be assigned, and one outside the range is an outgrowth of this id
};

// Locals from this id up are not among the choices of a step.
inline constexpr std::uint32_t first_temporary = 1U << 30U;

// A value that lives only while a step is worked out.
struct Local {
  std::uint32_t id = 0;
  Interval range;
};

using LookupTable = std::shared_ptr<const std::vector<std::int32_t>>;

struct Node;

// An immutable expression over integers; zero is false. The functions that build one fold constants and work out
// its range, and every index and stored value must be proved in range or pass through within().
class Expr {
 public:
  Expr() : Expr(0) {}
  Expr(Integer constant);  // NOLINT(google-explicit-constructor): numbers read best bare
  Expr(Local local);       // NOLINT(google-explicit-constructor)
  explicit Expr(Node node);

  const Node* operator->() const { return node_.get(); }
  [[nodiscard]] inline std::optional<Integer> constant() const;
  [[nodiscard]] bool is(Integer value) const { return constant() == value; }

 private:
  std::shared_ptr<const Node> node_;
};

enum class Form : std::uint8_t {
  constant,
  local,
  load,         // operands: index
  lookup,       // operands: index
  within,       // operands: value
  binary,       // operands: left, right
  conjunction,  // operands: any number, evaluated until one is false
  disjunction,
  conditional,  // operands: condition, then, otherwise
  idle
};

struct Node {
  Form form = Form::constant;
  Operator op = Operator::add;
  std::vector<Expr> operands;
  Interval range;
  std::uint32_t id = 0;  // of the local, variable or fault
  Interval bounds;       // of within()
  LookupTable table;
  bool checked = false;   // this operation may overflow, or leave its bounds
  bool may_fail = false;  // this operation or one below it
  std::uint64_t size = 1;
  std::uint32_t depth = 1;
};

std::optional<Integer> Expr::constant() const {
  return node_->form == Form::constant ? std::optional(node_->range.min) : std::nullopt;
}

Expr load(const Variable& variable, const Expr& index = 0);
Expr lookup(const LookupTable& table, const Expr& index);
// The value, or else the fault.
Expr within(const Expr& value, Interval bounds, FaultId fault);
Expr binary(Operator op, const Expr& left, const Expr& right);
Expr all_of(const std::vector<Expr>& conditions);
Expr any_of(const std::vector<Expr>& conditions);
Expr negation(const Expr& condition);
Expr conditional(const Expr& condition, const Expr& then, const Expr& otherwise);
// True while the state at hand has not set `busy_mark`.
Expr idle();

inline Expr operator+(const Expr& a, const Expr& b) { return binary(Operator::add, a, b); }
inline Expr operator-(const Expr& a, const Expr& b) { return binary(Operator::subtract, a, b); }
inline Expr operator*(const Expr& a, const Expr& b) { return binary(Operator::multiply, a, b); }
inline Expr operator/(const Expr& a, const Expr& b) { return binary(Operator::divide, a, b); }
inline Expr operator%(const Expr& a, const Expr& b) { return binary(Operator::remainder, a, b); }
inline Expr equal(const Expr& a, const Expr& b) { return binary(Operator::equal, a, b); }
inline Expr less(const Expr& a, const Expr& b) { return binary(Operator::less, a, b); }

// Visits operands before the expression that holds them.
void for_each_part(const Expr& expression, const std::function<void(const Expr&)>& visit);
// Builds the expression again, passing each local and each load through `replace`.
Expr rewrite(const Expr& expression, const std::function<Expr(const Expr&)>& replace);
// `read(leaf, index)` gives the value of a local, or of an element of a variable. No value means a fault.
std::optional<Integer> evaluate(const Expr& expression, const std::function<Integer(const Node&, Integer)>& read);

}  // namespace hanrei::guarded

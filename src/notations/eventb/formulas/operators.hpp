#pragma once

#include <span>

#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb {

// From the loosest binding to the tightest. All from `implication` to `power` but `negation` are infix.
enum class Level : std::uint8_t {
  quantifier,
  implication,
  junction,
  negation,
  relation,
  binder,
  maplet,
  arrow,
  set,
  interval,
  sum,
  product,
  power,
  postfix,
  call,  // card(S)
  atom,
};

struct Operator {
  Op op;
  std::string_view unicode;
  std::string_view ascii;
  Level level;
  // The operands' types and, after '>', the result's, in prefix form: Z and B are ℤ and BOOL, Pt is ℙ(t), Xtu is t × u,
  // Rtu is ℙ(t × u), small letters are variables, and '.' is a predicate. The last operand may repeat.
  std::string_view signature;
};

std::span<const Operator> operators();
inline const Operator& operator_of(Op op) { return operators()[static_cast<std::size_t>(op)]; }

// The part of its signature.
std::string_view operand_pattern(Op op, std::size_t operand);
std::string_view result_pattern(Op op);

// Whether Rodin reads `a first b second c` as `(a first b) second c`, for two operators of one level.
bool can_follow(Op first, Op second);

}  // namespace hanrei::eventb

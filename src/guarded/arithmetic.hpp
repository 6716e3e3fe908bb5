#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace hanrei::guarded {

using Integer = std::int64_t;

struct Interval {
  Integer min = 0;
  Integer max = 0;

  [[nodiscard]] bool contains(Integer value) const { return min <= value && value <= max; }
  [[nodiscard]] bool contains(Interval other) const { return min <= other.min && other.max <= max; }
  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(max - min) + 1; }
};

enum class Operator : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,  // towards zero, as in C
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,  // by 0 to 62 places
  shift_right,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal
};

inline bool is_comparison(Operator op) { return op >= Operator::equal; }
inline bool is_division(Operator op) { return op == Operator::divide || op == Operator::remainder; }
Operator opposite(Operator comparison);

// The one definition of arithmetic. No value means overflow, or a division by zero.
[[gnu::always_inline]] inline std::optional<Integer> calculate(Operator op, Integer a, Integer b) {
  Integer result = 0;
  const auto unless = [&](bool overflow) { return overflow ? std::nullopt : std::optional(result); };
  if (is_division(op) && (b == 0 || (b == -1 && a == std::numeric_limits<Integer>::min()))) return std::nullopt;
  switch (op) {
    case Operator::add: return unless(__builtin_add_overflow(a, b, &result));
    case Operator::subtract: return unless(__builtin_sub_overflow(a, b, &result));
    case Operator::multiply: return unless(__builtin_mul_overflow(a, b, &result));
    case Operator::divide: return a / b;
    case Operator::remainder: return a % b;
    case Operator::bit_and: return a & b;
    case Operator::bit_or: return a | b;
    case Operator::bit_xor: return a ^ b;
    case Operator::shift_left: return unless(__builtin_mul_overflow(a, Integer{1} << (b & 63), &result));
    case Operator::shift_right: return a >> (b & 63);
    case Operator::equal: return a == b;
    case Operator::not_equal: return a != b;
    case Operator::less: return a < b;
    case Operator::less_equal: return a <= b;
    case Operator::greater: return a > b;
    case Operator::greater_equal: return a >= b;
  }
  __builtin_unreachable();
}

struct Estimate {
  Interval range;
  bool may_overflow = false;
};

// Bounds on calculate() for operands within bounds. They decide which checks can be left out.
Estimate estimate(Operator op, Interval a, Interval b);

// The comparison that says the same of its operands in the other order.
inline Operator mirrored(Operator op) {
  switch (op) {
    case Operator::less: return Operator::greater;
    case Operator::less_equal: return Operator::greater_equal;
    case Operator::greater: return Operator::less;
    case Operator::greater_equal: return Operator::less_equal;
    default: return op;
  }
}

}  // namespace hanrei::guarded

#include "guarded/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace hanrei::guarded {
namespace {

using Wide = __int128_t;
constexpr Integer least = std::numeric_limits<Integer>::min();
constexpr Integer greatest = std::numeric_limits<Integer>::max();

Estimate spanning(std::initializer_list<Wide> values) {
  const auto [min, max] = std::minmax(values);
  const auto narrowed = [](Wide value) { return static_cast<Integer>(std::clamp<Wide>(value, least, greatest)); };
  return {{narrowed(min), narrowed(max)}, min < least || max > greatest};
}

Estimate product(Interval a, Wide low, Wide high) {
  return spanning({a.min * low, a.min * high, a.max * low, a.max * high});
}

Wide magnitude(Interval range) { return std::max(-Wide{range.min}, Wide{range.max}); }

Estimate quotient(Interval a, Interval b) {
  if (b.min > 0) return spanning({a.min / b.min, a.min / b.max, a.max / b.min, a.max / b.max});
  return spanning({a.min >= 0 && b.min == 0 ? 0 : -magnitude(a), magnitude(a)});
}

Estimate remainder(Interval a, Interval b) {
  const Wide bound = std::max<Wide>(magnitude(b) - 1, 0);
  Estimate result = spanning({std::clamp<Wide>(a.min, -bound, 0), std::clamp<Wide>(a.max, 0, bound)});
  result.may_overflow = a.min == least && b.contains(-1);
  return result;
}

Estimate bitwise(Operator op, Interval a, Interval b) {
  if (op == Operator::bit_and && (a.min >= 0 || b.min >= 0)) {
    return {{0, std::min(a.min >= 0 ? a.max : greatest, b.min >= 0 ? b.max : greatest)}};
  }
  const auto widest = static_cast<std::uint64_t>(std::max({a.max, b.max, ~a.min, ~b.min}));
  const Wide bound = Wide{1} << std::bit_width(widest);
  return spanning({a.min >= 0 && b.min >= 0 ? 0 : -bound, bound - 1});
}

Estimate truth(bool always, bool never) { return {{always ? 1 : 0, never ? 0 : 1}}; }

}  // namespace

Operator opposite(Operator comparison) {
  switch (comparison) {
    case Operator::equal: return Operator::not_equal;
    case Operator::not_equal: return Operator::equal;
    case Operator::less: return Operator::greater_equal;
    case Operator::less_equal: return Operator::greater;
    case Operator::greater: return Operator::less_equal;
    default: assert(comparison == Operator::greater_equal); return Operator::less;
  }
}

Estimate estimate(Operator op, Interval a, Interval b) {
  const bool same = a.min == b.max && a.max == b.min;
  const bool apart = a.max < b.min || b.max < a.min;
  switch (op) {
    case Operator::add: return spanning({Wide{a.min} + b.min, Wide{a.max} + b.max});
    case Operator::subtract: return spanning({Wide{a.min} - b.max, Wide{a.max} - b.min});
    case Operator::multiply: return product(a, b.min, b.max);
    case Operator::divide: return quotient(a, b);
    case Operator::remainder: return remainder(a, b);
    case Operator::bit_and:
    case Operator::bit_or:
    case Operator::bit_xor: return bitwise(op, a, b);
    case Operator::shift_left: return product(a, Wide{1} << b.min, Wide{1} << b.max);
    case Operator::shift_right: return spanning({a.min >> b.min, a.min >> b.max, a.max >> b.min, a.max >> b.max});
    case Operator::equal: return truth(same, apart);
    case Operator::not_equal: return truth(apart, same);
    case Operator::less: return truth(a.max < b.min, a.min >= b.max);
    case Operator::less_equal: return truth(a.max <= b.min, a.min > b.max);
    case Operator::greater: return estimate(Operator::less, b, a);
    case Operator::greater_equal: return estimate(Operator::less_equal, b, a);
  }
  __builtin_unreachable();
}

}  // namespace hanrei::guarded

#pragma once

#include <algorithm>
#include <array>

#include "guarded/arithmetic.hpp"
#include "notations/promela/text/token.hpp"

namespace hanrei::promela {

// The operators that Promela and its preprocessor have from C, other than "&&" and "||".
struct Infix {
  std::string_view symbol;
  guarded::Operator op;
  int precedence;
};

inline const Infix* infix_of(const Token& token) {
  using enum guarded::Operator;
  static constexpr auto all = std::to_array<Infix>({{"*", multiply, 8},
                                                    {"/", divide, 8},
                                                    {"%", remainder, 8},
                                                    {"+", add, 7},
                                                    {"-", subtract, 7},
                                                    {"<<", shift_left, 6},
                                                    {">>", shift_right, 6},
                                                    {"<", less, 5},
                                                    {"<=", less_equal, 5},
                                                    {">", greater, 5},
                                                    {">=", greater_equal, 5},
                                                    {"==", equal, 4},
                                                    {"!=", not_equal, 4},
                                                    {"&", bit_and, 3},
                                                    {"^", bit_xor, 2},
                                                    {"|", bit_or, 1}});
  const auto* found = std::ranges::find(all, token.text, &Infix::symbol);
  return found == all.end() ? nullptr : found;
}

}  // namespace hanrei::promela

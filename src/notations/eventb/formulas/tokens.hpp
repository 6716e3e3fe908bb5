#pragma once

#include "notations/eventb/formulas/parser.hpp"

namespace hanrei::eventb {

struct FormulaToken {
  enum class Kind : std::uint8_t { name, number, operation, mark, end };

  Kind kind = Kind::end;
  Op op = Op::truth;
  std::string text;  // of an operation or a mark, in Unicode however it was typed
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

// The last is the end. Throws FormulaError.
std::vector<FormulaToken> formula_tokens(std::string_view text, const Scope& scope);

}  // namespace hanrei::eventb

#pragma once

#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb {

// A fault in the text of one formula. Whoever knows where that text stands makes an InputError of it.
struct FormulaError {
  std::uint32_t offset = 0;  // in bytes
  std::string fault;
  std::string way_out;
};

// The names that a formula may use. One whose type is `none` is declared, and waits for a formula to give it a type.
// A carrier set S has the type ℙ(S).
using Scope = std::map<std::string, Type, std::less<>>;

// These read Unicode and ASCII, give trees without types, and throw FormulaError. Rodin lets a model declare a word of
// the ASCII notation, such as INT; in its scope that word is an identifier.
Formula parse_formula(std::string_view text, const Scope& scope = {});  // a predicate or an expression
Formula parse_predicate(std::string_view text, const Scope& scope = {});
Formula parse_expression(std::string_view text, const Scope& scope = {});
Assignment parse_assignment(std::string_view text, const Scope& scope = {});

// Whether it can name a set, a constant, a variable or a parameter.
bool is_identifier(std::string_view name);

// The same formula, spaced as it was, in the symbols that Rodin reads.
std::string in_unicode(std::string_view text, const Scope& scope = {});

}  // namespace hanrei::eventb

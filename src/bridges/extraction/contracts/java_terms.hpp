#pragma once

#include <set>

#include "bridges/extraction/contracts/extracted.hpp"
#include "notations/eventb/formulas/formula.hpp"

// Pieces of Java expressions, with as few brackets as a person would write.
namespace hanrei::contracts {

// Thrown where Java has no words for a formula, or the class cannot reach a field.
struct Unsayable {};

enum class Binding : std::uint8_t { jml, disjunction, conjunction, equality, order, sum, product, unary, primary };

struct Phrase {
  std::string text;
  Binding binding = Binding::primary;

  // In brackets, if it binds less tightly than that.
  [[nodiscard]] std::string within(Binding least) const { return binding < least ? "(" + text + ")" : text; }
  [[nodiscard]] Phrase dot(const std::string& member) const { return {within(Binding::primary) + "." + member}; }
};

// A condition and its opposite.
struct Claim {
  Phrase yes;
  Phrase no;

  [[nodiscard]] Claim denied() const { return {no, yes}; }
};

Claim claim_of(Phrase phrase);
// `relation` is one of = ≠ < ≤ > ≥.
Claim related(const Phrase& left, eventb::Op relation, const Phrase& right);
// There is at least one.
Claim either(std::span<const Claim> claims);
Claim both(std::span<const Claim> claims);

struct Scalar {
  Phrase phrase;
  Leaf::Kind kind = Leaf::Kind::integer;
  std::string descriptor;  // empty for a number that is written out
};

// The names of classes, as code in one class writes them.
class TypeNames {
 public:
  TypeNames(const CodeBase& code, const Class& root, bool in_full);

  std::string of(std::string_view descriptor);
  // Those that the source lacks for the names that were given out.
  [[nodiscard]] const std::set<std::string>& imports() const { return wanted_; }

 private:
  const CodeBase& code_;
  const Class& root_;
  bool in_full_;
  std::set<std::string> imported_;
  std::set<std::string> wanted_;
};

// These know that a BigDecimal is no `int`. They throw Unsayable for operands of different kinds.
Claim compared(const Scalar& left, eventb::Op relation, const Scalar& right, TypeNames& names);
Scalar calculated(const Scalar& left, eventb::Op operation, const Scalar& right, TypeNames& names);
std::string string_literal(std::string_view text);

}  // namespace hanrei::contracts

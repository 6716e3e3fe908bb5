#pragma once

#include <set>

#include "bridges/extraction/logic/terms.hpp"

namespace hanrei::extraction {

// Cheap reasoning about the conditions of paths. What it misses leaves a dead path or a longer guard, never a wrong
// one. Conditions keep their order, since a later one may be well-defined only after an earlier one.
class Reasoner {
 public:
  void declare_enum(const Type& sort, Formulas constants) { enums_[sort.name()] = std::move(constants); }

  // The predicate, without what the facts settle.
  [[nodiscard]] Formula given(const Formulas& facts, const Formula& predicate) const;
  // The constants that a term of an enum may still be.
  [[nodiscard]] Formulas candidates(const Formulas& facts, const Formula& term) const;
  // The disjunction of some conjunctions, as conjuncts.
  [[nodiscard]] Formulas either(std::vector<Formulas> alternatives) const;
  // The same conjunction, said more briefly. A position that is no longer needed holds ⊤.
  [[nodiscard]] Formulas tidied(Formulas conjuncts) const;

 private:
  struct Among {
    Formula term;
    Formulas constants;
  };

  [[nodiscard]] std::optional<Among> among(const Formula& atom) const;
  [[nodiscard]] Formula atom_of(const Among& among) const;
  [[nodiscard]] Formula atom_given(const Formulas& facts, const Formula& atom) const;
  [[nodiscard]] Formula joined(const Formula& a, const Formula& b) const;
  [[nodiscard]] Formula one_of(const Formulas& cases) const;

  std::map<std::string, Formulas> enums_;
};

using SymbolTest = std::function<bool(const Symbol&)>;

bool mentions_any(const Formula& formula, const SymbolTest& test);
// What follows from the predicate whatever these symbols are: the atoms that mention them become ⊤.
Formula without(const Formula& predicate, const SymbolTest& is_dropped);
// Numbers the groups of formulas that such symbols link. A group's number is the position of its first member.
std::vector<std::size_t> linked_groups(const Formulas& formulas, const SymbolTest& links);

}  // namespace hanrei::extraction

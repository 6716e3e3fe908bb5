#pragma once

#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb {

// It is valid if the goal follows for all non-empty carrier sets and all values of the free identifiers. That
// hypotheses and goal are well-defined is the subject of other obligations.
struct Sequent {
  std::vector<Formula> hypotheses;  // axioms, invariants, guards, witnesses and before-after predicates, in that order
  Formula goal;
};

// A solver's idea of a counter-state, which may be wrong or incomplete. Values are closed formulas: numbers, elements,
// TRUE and FALSE, maplets, extensions and ∅.
struct Guess {
  std::map<std::string, std::size_t> sizes;  // of carrier sets
  Substitution values;                       // of free identifiers
};

// Where every hypothesis was evaluated to true and the goal to false.
struct CounterState {
  std::vector<std::pair<std::string, std::string>> values;  // as text: the carrier sets, and then the identifiers
};

}  // namespace hanrei::eventb

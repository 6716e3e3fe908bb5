#pragma once

#include "notations/eventb/proof/sequent.hpp"

// A solver does far better with few hypotheses and a small goal.
namespace hanrei::eventb {

enum class Selection : std::uint8_t {
  nearest,  // those about nothing but the goal's identifiers, and what is said of these without a quantifier
  plain,    // those mostly about the goal's identifiers, and all that are simple
  near,     // those that share an identifier with the goal, and those about nothing but what these mention
  all,
};

// The hypotheses are to be free of conjunctions.
std::vector<Formula> selected_hypotheses(const Sequent& sequent, Selection selection);

// The goal with each function to sets that a hypothesis defines replaced by its definition, whose form has lemmas.
Formula unfolded_goal(const Sequent& sequent);
// Predicates that are together equivalent to the goal.
std::vector<Formula> parts_of_goal(const Sequent& sequent);

bool speaks_of_size(const Formula& formula);
// Whether it is about all sets and nothing of the model, as an axiom of induction is.
bool is_pure_mathematics(const Formula& predicate);

}  // namespace hanrei::eventb

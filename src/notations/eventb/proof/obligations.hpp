#pragma once

#include "notations/eventb/project/machine.hpp"
#include "notations/eventb/proof/sequent.hpp"

namespace hanrei::eventb {

struct Obligation {
  std::string name;  // Rodin's: "event/invariant/INV"
  Place place;
  Sequent sequent;
};

// Those of the component itself, in the order of its source.
std::vector<Obligation> obligations_of(const Machine& machine);

// That `event`, which need not be one of the machine's, establishes or keeps `invariant`. The hypotheses are the
// axioms, the machine's invariants and `lemmas` (none of those two for INITIALISATION), and what the event says.
// `invariant` is assumed only if it is among them.
Sequent preservation(const Machine& machine, const Event& event, const Formula& invariant,
                     std::span<const Formula> lemmas = {});
// Whether the event can change what the predicate says. If not, there is nothing to prove.
bool affects(const Machine& machine, const Event& event, const Formula& predicate);

// That the goal follows from the axioms, the invariants and `lemmas`.
Sequent consequence(const Machine& machine, const Formula& goal, std::span<const Formula> lemmas = {});

}  // namespace hanrei::eventb

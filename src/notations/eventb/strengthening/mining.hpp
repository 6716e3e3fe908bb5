#pragma once

#include "notations/eventb/strengthening/evidence.hpp"
#include "notations/eventb/strengthening/vocabulary.hpp"

namespace hanrei::eventb::strengthening {

struct Conjecture {
  Formula formula;
  std::string_view origin;
};

// Predicates in the vocabulary that are true in a sample of the reached states: patterns, linear equations, and the
// shortest clauses of up to three literals that rule out a stray. `ground` are atoms that bind nothing.
std::vector<Conjecture> mine(const Vocabulary& vocabulary, std::span<const Formula> ground, Evidence& evidence);

// The seed's way: strengthen an invariant far, and weaken that until the reached states meet it.
std::vector<Conjecture> rewrite(const Formula& invariant, Evidence& evidence);

}  // namespace hanrei::eventb::strengthening

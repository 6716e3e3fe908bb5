#pragma once

#include "notations/eventb/checking/instance.hpp"

namespace hanrei::eventb::strengthening {

// What can be said about a state and some arbitrary values, `bound`.
struct Vocabulary {
  std::vector<Symbol> bound;
  std::vector<Formula> atoms;     // to be joined into clauses; the most promising first
  std::vector<Formula> patterns;  // that stand alone
  std::vector<Formula> numbers;   // among which linear equations are looked for
};

// The first binds nothing. They draw on the machine's guards, actions and invariants, and on the types of its
// variables. `is_for_source` adds `x < 3` to `x ≤ 3`.
std::vector<Vocabulary> vocabularies_of(const concrete::Instance& instance, bool is_for_source);

}  // namespace hanrei::eventb::strengthening

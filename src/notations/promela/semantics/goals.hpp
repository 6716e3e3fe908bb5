#pragma once

#include "notations/promela/semantics/system.hpp"

namespace hanrei::promela {

// Gives each state formula one number, however often it is written.
class Predicates {
 public:
  explicit Predicates(System& system) : system_(system) {}

  // The predicate, and whether the term is that rather than its negation.
  std::pair<engine::PredicateId, bool> literal(const Term& term);
  engine::PredicateId add(const Term& term);

 private:
  System& system_;
  std::map<std::string, engine::PredicateId> numbers_;
};

// "safety", the ltl blocks and never claims in their order, and then "acceptance" and "progress".
void add_goals(System& system, const Budget& budget);

}  // namespace hanrei::promela

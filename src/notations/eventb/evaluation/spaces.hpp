#pragma once

#include "notations/eventb/evaluation/frame.hpp"
#include "notations/eventb/evaluation/sort.hpp"

// Sets of sets, a member at a time.
namespace hanrei::eventb::concrete {

// A sampled space gives a few members at random, unless it has only a few, and notes the gap.
struct Space {
  const Sort* sort;  // of its members
  const Node* where;
  bool is_sampled;

  bool for_each_subset(Frame& frame, Items members, Visit visit) const;
  bool for_each_relation(Frame& frame, Items from, Items to, ArrowTraits traits, Visit visit) const;

 private:
  bool for_each_function(Frame& frame, Items from, Items to, ArrowTraits traits, Visit emit) const;
};

// How many different values stand on each side of a relation.
std::pair<Word, Word> sides_of(const Sort& sort, Word relation);

}  // namespace hanrei::eventb::concrete

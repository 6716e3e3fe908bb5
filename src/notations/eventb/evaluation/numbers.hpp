#pragma once

#include <optional>
#include <string>

#include "notations/eventb/evaluation/heap.hpp"
#include "notations/eventb/formulas/formula.hpp"

// Integers of any size. A small one is its own word.
namespace hanrei::eventb::concrete {

inline bool are_small(Word a, Word b) { return a < first_large && b < first_large; }
inline bool fits_small(Word number) { return number < first_large && number > -first_large; }

// The operands are in the operator's domain. Nothing if the result would have over a million bits.
std::optional<Word> calculate(Heap& heap, Op op, Word a, Word b);
bool is_less_when_large(const Heap& heap, Word a, Word b);
inline bool is_less(const Heap& heap, Word a, Word b) {
  return are_small(a, b) ? a < b : is_less_when_large(heap, a, b);
}

Word number_from(Heap& heap, const std::string& digits);
std::string number_text(const Heap& heap, Word number);

}  // namespace hanrei::eventb::concrete

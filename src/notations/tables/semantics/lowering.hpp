#pragma once

#include "guarded/program.hpp"
#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// One step may be explored for at most this many combinations of the values that it reads.
inline constexpr std::uint64_t most_combinations = std::uint64_t{1} << 22U;

struct TooManyCombinations : InputError {
  using InputError::InputError;
};

// The marks of a lowered design.
inline std::uint32_t full_queue_mark(std::size_t machine) { return static_cast<std::uint32_t>(1 + machine); }
inline std::uint32_t taken_mark(const Design& design, std::size_t alternative) {
  return static_cast<std::uint32_t>(1 + design.machines.size() + alternative);
}

// The predicates become those of the program, in order.
guarded::Program lower(const System& system, std::vector<Expr> predicates, const Budget& budget);

}  // namespace hanrei::tables

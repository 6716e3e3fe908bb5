#pragma once

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// Instances that can be renumbered in any way without changing what the design does (Ip and Dill's scalarsets, 1996).
// Nothing is declared: what stands for an instance is guessed from its uses, and the guess is then proved.
struct Interchange {
  std::uint32_t count = 0;
  std::set<std::size_t> machines;                  // their instances are renumbered together
  std::map<std::uint32_t, std::uint32_t> indexed;  // variables, with how many elements each instance has
  std::set<std::uint32_t> holders;                 // variables whose values below `count` are instances
  std::set<std::uint32_t> holding_inputs;
  std::vector<std::uint32_t> input_arrays;  // the first input of each that has an element for each instance
};

// Those that also leave each of the conditions as it is.
std::vector<Interchange> interchanges_of(const System& system, std::span<const Expr> conditions, const Budget& budget);

}  // namespace hanrei::tables

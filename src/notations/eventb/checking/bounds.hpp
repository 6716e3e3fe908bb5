#pragma once

#include "engine/notation.hpp"
#include "notations/eventb/evaluation/universe.hpp"
#include "notations/eventb/project/machine.hpp"

namespace hanrei::eventb::concrete {

// What makes a machine finite.
struct Bounds {
  std::size_t set_size = 3;  // of a carrier set that nothing else gives a size
  std::map<std::string, std::size_t> sizes;
  Window window;
  std::vector<Formula> equations;  // for constants
  std::size_t samples = 0;         // of the solutions of the axioms, taken at random; 0 for all of them
  bool uses_bits = true;           // tests turn it off
};

// From --set-size, --ints and -D. Throws InputError.
Bounds bounds_of(const Machine& machine, const engine::Request& request);

std::string describe(Window window);

}  // namespace hanrei::eventb::concrete

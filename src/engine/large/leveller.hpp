#pragma once

#include "engine/large/novelty.hpp"

namespace hanrei::engine {

// Steers a random walk so that each field has all its values about equally often (Wang and Landau, "Efficient,
// multiple-range random walk algorithm to calculate the density of states", 2001). A plain walk keeps to the easy ones.
class Leveller {
 public:
  Leveller(std::vector<BitField> fields, std::mt19937_64& random);

  // There must be a step.
  StateView choose(StateView source, const Successors& steps);

 private:
  double& height_of(std::size_t field, StateView state);
  double climb(StateView source, StateView target);

  std::vector<BitField> fields_;
  std::mt19937_64& random_;
  double rise_;
  std::vector<double> heights_;  // by a hash of a field and its value; it rises while the walk is there
};

}  // namespace hanrei::engine

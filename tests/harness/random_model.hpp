#pragma once

#include "harness/random_design.hpp"
#include "harness/random_promela.hpp"
#include "harness/scratch.hpp"

namespace hanrei::testing {

// A random model of each notation in turn, in a folder of its own.
struct RandomModel {
  explicit RandomModel(unsigned seed)
      : text(seed % 3 == 2 ? random_promela(seed)
                           : random_design(seed, seed % 3 == 0 ? Environments::tables : Environments::variables)),
        file(folder.write(seed % 3 == 2 ? "model.pml" : "design.md", text)),
        title("seed " + std::to_string(seed) + "\n" + text) {}

  Scratch folder;
  std::string text;
  std::string file;
  std::string title;
};

}  // namespace hanrei::testing

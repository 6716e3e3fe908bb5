#pragma once

#include "engine/model.hpp"
#include "guarded/layout.hpp"
#include "guarded/program.hpp"

namespace hanrei::guarded {

// The most that a block does for one state. Both saturate far above anything worth running.
struct Effort {
  std::uint64_t steps = 0;
  std::uint64_t statements = 0;
};

Effort most_effort(const Block& block);

// For each label, what its steps may read, in their conditions too, and write.
std::vector<engine::Footprint> footprints_of(const Program& program, const Layout& layout);

}  // namespace hanrei::guarded

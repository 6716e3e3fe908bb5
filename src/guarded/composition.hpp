#pragma once

#include "guarded/program.hpp"

namespace hanrei::guarded {

// What an ample step leaves in `busy_mark`.
inline constexpr std::uint8_t surely_ample = 1;
inline constexpr std::uint8_t doubtfully_ample = 2;

// A program's processes, put together as the blocks that a search runs.
struct Composition {
  Block steps;
  Block last_resort;
  Block ample;                // a persistent subset of `steps`, where it has any
  std::vector<Block> resume;  // for each process, its steps while it holds control; empty if none ever does
};

// One of the cases, by the location of the process.
Block by_location(const Process& process, std::vector<Block> cases);

// Each step by itself.
Composition interleave(const Program& program);

}  // namespace hanrei::guarded

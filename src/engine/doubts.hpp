#pragma once

#include "engine/packing.hpp"
#include "engine/worker_pool.hpp"

namespace hanrei::engine {

// A state whose ample set will do only if this successor lies in the next level.
//
// No cycle can lead ever deeper, so on each one a state is expanded in full, and no process is ignored for ever. This
// is the proviso of Bosnacki and Holzmann (2005), but judged at the end of the level, where scheduling has no say.
struct Doubt {
  Key source;
  Key successor;
};

// The sources of the doubts whose successor is not in the next level. The lists are emptied.
std::vector<Key> unsettled(std::span<std::vector<Doubt>* const> lists, std::span<const Keys> next_level,
                           WorkerPool& pool);

}  // namespace hanrei::engine

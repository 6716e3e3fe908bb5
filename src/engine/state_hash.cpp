#include "engine/state_hash.hpp"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hanrei::engine {

Word hash_state(StateView state) { return XXH3_64bits(state.data(), state.size_bytes()); }

bool StateEqual::operator()(StateView a, StateView b) const { return std::ranges::equal(a, b); }

}  // namespace hanrei::engine

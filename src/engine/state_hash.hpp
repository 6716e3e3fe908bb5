#pragma once

#include "engine/successors.hpp"

namespace hanrei::engine {

// A bijection on words that keeps zero and spreads every bit into the high ones.
inline Word scramble(Word word) {
  word *= 0x9E3779B97F4A7C15U;
  word ^= word >> 32U;
  return word * 0xD6E8FEB86659FD93U;
}

Word hash_state(StateView state);

// For standard containers of State, which can then be searched with a StateView.
struct StateHash {
  using is_transparent = void;
  std::size_t operator()(StateView state) const { return hash_state(state); }
};

struct StateEqual {
  using is_transparent = void;
  bool operator()(StateView a, StateView b) const;
};

}  // namespace hanrei::engine

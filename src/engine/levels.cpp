#include "engine/levels.hpp"

#include <algorithm>

namespace hanrei::engine {

void Levels::add(const std::vector<StateView>& runs) {
  runs_.insert(runs_.end(), runs.begin(), runs.end());
  ends_.push_back(runs_.size());
}

bool Levels::divide(std::size_t depth, std::vector<StateView>& shares) const {
  constexpr std::size_t least_for_threads = 128;
  const std::size_t first = depth == 0 ? 0 : ends_[depth - 1];
  std::size_t states = 0;
  for (std::size_t run = first; run < ends_[depth]; ++run) states += runs_[run].size() / state_words_;
  // Neighbours in the log share successors, so long shares hit the cache; short ones finish together.
  const std::size_t share_words = std::clamp<std::size_t>(states / 128, 32, 2048) * state_words_;
  shares.clear();
  for (std::size_t run = first; run < ends_[depth]; ++run) {
    for (StateView rest = runs_[run]; !rest.empty(); rest = rest.subspan(shares.back().size())) {
      shares.push_back(rest.first(std::min(rest.size(), share_words)));
    }
  }
  return states >= least_for_threads;
}

}  // namespace hanrei::engine

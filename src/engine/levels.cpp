#include "engine/levels.hpp"

#include <algorithm>

namespace hanrei::engine {

bool divide(std::span<const Keys> runs, std::vector<Keys>& shares) {
  constexpr std::size_t least_for_threads = 128;
  std::size_t states = 0;
  for (const Keys run : runs) states += run.size();
  // Neighbours in the log share successors, so long shares hit the cache; short ones finish together.
  const std::size_t share_size = std::clamp<std::size_t>(states / 128, 32, 2048);
  shares.clear();
  for (Keys rest : runs) {
    for (; !rest.empty(); rest = rest.subspan(shares.back().size()))
      shares.push_back(rest.first(std::min(rest.size(), share_size)));
  }
  return states >= least_for_threads;
}

void Levels::add(const std::vector<Keys>& runs) {
  runs_.insert(runs_.end(), runs.begin(), runs.end());
  ends_.push_back(std::ssize(runs_));
}

std::vector<Keys> Levels::operator[](std::size_t depth) const {
  return {runs_.begin() + (depth == 0 ? 0 : ends_[depth - 1]), runs_.begin() + ends_[depth]};
}

}  // namespace hanrei::engine

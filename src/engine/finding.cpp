#include "engine/finding.hpp"

#include <algorithm>

namespace hanrei::engine {

bool Sightings::improved_by(const Cause& cause, StateView state) const {
  const auto known = least_.find(cause);
  return known == least_.end() || std::ranges::lexicographical_compare(state, known->second);
}

void Sightings::record(const Cause& cause, StateView state) {
  if (improved_by(cause, state)) least_[cause].assign(state.begin(), state.end());
}

void Sightings::absorb(Sightings& other) {
  for (const auto& [cause, state] : other.least_) record(cause, state);
  other.least_.clear();
}

}  // namespace hanrei::engine

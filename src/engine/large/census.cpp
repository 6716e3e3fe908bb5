#include "engine/large/census.hpp"

#include <cmath>
#include <map>

namespace hanrei::engine {

void Census::add(std::span<const Meeting> meetings) {
  constexpr std::size_t largest_sample = 1U << 18U;
  const std::scoped_lock lock(mutex_);
  for (const auto [hash, stratum] : meetings) {
    if (!follows(hash)) continue;
    Record& record = records_[hash];
    if (++record.times == 1) record.first_stratum = stratum;
    record.last_stratum = stratum;
    if (records_.size() < largest_sample) continue;
    ++rarity_;
    std::erase_if(records_, [&](const auto& entry) { return !follows(entry.first); });
  }
}

// Chao's estimate (1987), from the states that were met once and twice.
double Census::unmet() const {
  struct Counts {
    double once = 0;
    double twice = 0;
  };
  std::map<std::uint16_t, Counts> strata;
  for (const auto& [hash, record] : records_) {
    if (record.times == 1) ++strata[record.first_stratum].once;
    if (record.times != 2) continue;
    strata[record.first_stratum].twice += 0.5;
    strata[record.last_stratum].twice += 0.5;
  }
  double sum = 0;
  for (const auto& [stratum, counts] : strata) sum += counts.once * (counts.once - 1) / (2 * (counts.twice + 1));
  return std::ldexp(sum, rarity_);
}

}  // namespace hanrei::engine

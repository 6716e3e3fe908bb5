#include "support/hash_index.hpp"

#include <limits>

namespace hanrei {

void HashIndex::grow() {
  if (slots_.size() > std::numeric_limits<std::uint32_t>::max() / 2) throw LimitReached(Limit::states);
  // The owner's list of the things will double too, and take about as much.
  if (budget_ != nullptr && slots_.size() > mebibyte) budget_->require(slots_.size() * 4 * sizeof(Slot));
  std::vector<Slot> old(2 * slots_.size());
  old.swap(slots_);
  for (const Slot slot : old) {
    if (slot.number == 0) continue;
    std::size_t at = home_of(slot.hash);
    while (slots_[at].number != 0) at = after(at);
    slots_[at] = slot;
  }
}

}  // namespace hanrei

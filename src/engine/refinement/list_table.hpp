#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/state_hash.hpp"

namespace hanrei::engine {

// Numbers distinct lists of integers from zero up, for one thread.
template <typename Item>
class ListTable {
 public:
  // The list must not be one of this table's.
  std::uint32_t add(std::span<const Item> list) {
    Word sum = list.size();
    for (const Item item : list) sum = scramble(sum + item);
    const auto hash = static_cast<std::uint32_t>(sum >> 32U);
    std::size_t at = home_of(hash);
    for (; slots_[at].number != 0; at = (at + 1) & (slots_.size() - 1)) {
      if (slots_[at].hash == hash && std::ranges::equal(list, (*this)[slots_[at].number - 1]))
        return slots_[at].number - 1;
    }
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(items_.size());
    slots_[at] = {hash, size()};
    if (std::size_t{3} * size() > 2 * slots_.size()) grow();
    return size() - 1;
  }

  [[nodiscard]] std::uint32_t size() const { return starts_.size() - 1; }
  // Good until the next list is added.
  [[nodiscard]] std::span<const Item> operator[](std::uint32_t number) const {
    return {items_.data() + starts_[number], items_.data() + starts_[number + 1]};
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  // from one up
  };

  [[nodiscard]] std::size_t home_of(std::uint32_t hash) const { return (Word{hash} * slots_.size()) >> 32U; }

  void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot slot : old) {
      if (slot.number == 0) continue;
      std::size_t at = home_of(slot.hash);
      while (slots_[at].number != 0) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = slot;
    }
  }

  std::vector<Item> items_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace hanrei::engine

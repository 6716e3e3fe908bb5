#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/state_hash.hpp"
#include "support/hash_index.hpp"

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
    const auto is_it = [&](std::uint32_t number) { return std::ranges::equal(list, (*this)[number]); };
    return index_.number_of(hash, is_it, [&] {
      items_.insert(items_.end(), list.begin(), list.end());
      starts_.push_back(items_.size());
    });
  }

  [[nodiscard]] std::uint32_t size() const { return starts_.size() - 1; }
  // Good until the next list is added.
  [[nodiscard]] std::span<const Item> operator[](std::uint32_t number) const {
    return {items_.data() + starts_[number], items_.data() + starts_[number + 1]};
  }

 private:
  std::vector<Item> items_;
  std::vector<std::size_t> starts_{0};
  HashIndex index_;
};

}  // namespace hanrei::engine

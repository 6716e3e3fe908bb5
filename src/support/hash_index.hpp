#pragma once

#include <cstdint>
#include <vector>

#include "support/budget.hpp"

namespace hanrei {

// Numbers distinct things from zero up by their hashes, while its owner keeps the things. For one thread at a time.
class HashIndex {
 public:
  // With a budget, it asks before it grows, and throws LimitReached.
  explicit HashIndex(const Budget* budget = nullptr) : budget_(budget) {}

  // The number of the thing that `is_it`, or else the next number, once `add` has kept it.
  template <typename IsIt, typename Add>
  std::uint32_t number_of(std::uint32_t hash, const IsIt& is_it, const Add& add) {
    std::size_t at = home_of(hash);
    for (; slots_[at].number != 0; at = after(at)) {
      if (slots_[at].hash == hash && is_it(slots_[at].number - 1)) return slots_[at].number - 1;
    }
    add();
    slots_[at] = {hash, ++size_};
    if (std::size_t{10} * size_ > 7 * slots_.size()) grow();
    return size_ - 1;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  // from one up
  };

  [[nodiscard]] std::size_t home_of(std::uint32_t hash) const { return (std::uint64_t{hash} * slots_.size()) >> 32U; }
  [[nodiscard]] std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }
  void grow();

  const Budget* budget_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::uint32_t size_ = 0;
};

}  // namespace hanrei

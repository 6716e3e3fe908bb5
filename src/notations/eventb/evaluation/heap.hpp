#pragma once

#include <array>
#include <bit>
#include <mutex>

#include "values/store.hpp"

namespace hanrei::eventb::concrete {

// A value. Its Sort says what the bits mean. Equal values have equal words, and 0 is a value of every sort.
using Word = std::int64_t;
using Items = std::span<const Word>;

// Numbers and pairs that are too large for a word are interned, and are counted from here.
inline constexpr Word first_large = Word{1} << 62U;

// Numbers lists of words for all threads, in the order that they come. The empty list is 0. Reading takes no lock.
class Heap {
 public:
  explicit Heap(const Budget& budget);

  Word intern(Items items);
  [[nodiscard]] Items items(Word number) const {
    const auto [shelf, position] = place_of(number);
    return shelves_[shelf][position];
  }

 private:
  static constexpr unsigned first_shelf_bits = 6;

  // Each shelf is twice the size of the last, so none ever moves.
  static std::pair<std::size_t, std::size_t> place_of(Word number) {
    const std::uint64_t shifted = static_cast<std::uint64_t>(number) + (1U << first_shelf_bits);
    const unsigned top = (63U - static_cast<unsigned>(std::countl_zero(shifted))) % 64U;
    return {top - first_shelf_bits, shifted - (std::uint64_t{1} << top)};
  }

  std::array<std::vector<Items>, 32> shelves_;
  alignas(64) std::mutex mutex_;
  values::Store store_;
  std::vector<values::Value> wanted_;
};

}  // namespace hanrei::eventb::concrete

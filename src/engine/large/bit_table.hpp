#pragma once

#include <bit>

#include "engine/pages.hpp"
#include "engine/successors.hpp"

namespace hanrei::engine {

// A set of hashes with two bits for each. It may take a new one for one that it has.
class BitTable {
 public:
  static constexpr std::uint64_t bits_for_each = 32;

  // For about so many, which is a power of two.
  explicit BitTable(std::uint64_t hashes)
      : pages_(hashes * bits_for_each / 64), shift_(64 - std::countr_zero(pages_.size())) {}

  [[nodiscard]] bool has(Word hash) const { return (pages_.data()[hash >> shift_] & bits_of(hash)) == bits_of(hash); }
  // False if it was there.
  bool add(Word hash) {
    const bool is_new = !has(hash);
    pages_.data()[hash >> shift_] |= bits_of(hash);
    return is_new;
  }

 private:
  static Word bits_of(Word hash) { return (Word{1} << ((hash >> 20U) & 63U)) | (Word{1} << ((hash >> 26U) & 63U)); }

  Pages pages_;
  unsigned shift_;
};

}  // namespace hanrei::engine

#pragma once

#include <atomic>
#include <bit>
#include <mutex>
#include <unordered_map>

#include "engine/successors.hpp"

namespace hanrei::engine {

// Estimates the size of a space from how often independent dives meet the same states (capture and recapture). It
// follows a sample of the states, chosen by their hashes.
//
// Every dive meets the states near the start, and taken together with the rest those make any space look small. So
// meetings are divided into strata, by the kind of the dive and the depth, and each stratum has its own estimate.
class Census {
 public:
  struct Meeting {
    Word hash;
    std::uint16_t stratum;
  };

  static std::uint16_t stratum_of(unsigned kind_of_dive, std::uint64_t depth) {
    return static_cast<std::uint16_t>((std::size_t{kind_of_dive} * 64) + std::bit_width(depth));
  }

  // These two are for any thread. A dive tells of a state only once.
  [[nodiscard]] bool follows(Word hash) const {
    return std::countr_zero(hash) >= rarity_.load(std::memory_order_relaxed);
  }
  void add(std::span<const Meeting> meetings);

  [[nodiscard]] std::uint64_t met() const { return records_.size() << static_cast<unsigned>(rarity_); }
  // It errs on the low side: it knows nothing of where no dive has been.
  [[nodiscard]] double unmet() const;

 private:
  struct Record {
    std::uint32_t times = 0;
    std::uint16_t first_stratum = 0;
    std::uint16_t last_stratum = 0;
  };

  std::mutex mutex_;
  std::unordered_map<Word, Record> records_;
  std::atomic<int> rarity_ = 0;
};

}  // namespace hanrei::engine

#pragma once

#include <array>
#include <cstring>
#include <mutex>
#include <span>

#include "notations/java/machine/arena.hpp"
#include "support/budget.hpp"

namespace hanrei::java {

// Gives each distinct string of words a number, from one up, for all threads. What it holds never moves.
class Store {
 public:
  using Words = std::span<const std::uint32_t>;

  // Where one thread writes next.
  struct Cursor {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
  };

  explicit Store(const Budget& budget) : budget_(budget) {}

  // Throws LimitReached if there is no room.
  std::uint32_t add(Words words, Cursor& cursor);
  // They are aligned to eight bytes.
  [[nodiscard]] Words at(std::uint32_t number) const {
    const std::uint32_t* words = address_of(number);
    return {words, words[-1]};
  }
  [[nodiscard]] bool is(std::uint32_t number, Words words) const {
    const Words held = at(number);
    return held.size() == words.size() &&
           (words.empty() || std::memcmp(held.data(), words.data(), words.size_bytes()) == 0);
  }

 private:
  // A number counts units of eight bytes.
  static constexpr unsigned page_bits = 15;
  static constexpr std::uint32_t page_units = 1U << page_bits;
  static constexpr std::size_t most_pages = (std::size_t{1} << (32 - page_bits)) - 1;
  static constexpr unsigned shard_bits = 6;

  struct alignas(64) Shard {
    std::mutex mutex;
    std::vector<std::uint64_t> slots = std::vector<std::uint64_t>(64);  // a hash above a number
    std::size_t size = 0;
  };

  [[nodiscard]] std::uint32_t* address_of(std::uint32_t number) const {
    return pages_[number >> page_bits] + std::size_t{2} * (number & (page_units - 1));
  }
  std::uint32_t write(Words words, Cursor& cursor);
  static void grow(Shard& shard);

  const Budget& budget_;
  Reserved<std::uint32_t*> pages_{most_pages};
  std::mutex mutex_;
  std::vector<Reserved<std::uint32_t>> blocks_;
  std::size_t page_count_ = 0;
  std::array<Shard, 1U << shard_bits> shards_;
};

}  // namespace hanrei::java

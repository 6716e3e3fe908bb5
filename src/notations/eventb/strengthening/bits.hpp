#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace hanrei::eventb::strengthening {

// A set of row numbers.
struct Bits {
  std::vector<std::uint64_t> words;

  [[nodiscard]] std::uint64_t word(std::size_t at) const { return at < words.size() ? words[at] : 0; }
  [[nodiscard]] bool has(std::size_t row) const { return ((word(row / 64) >> (row % 64)) & 1U) != 0; }
  void add(std::size_t row) {
    if (row / 64 >= words.size()) words.resize(row / 64 + 1);
    words[row / 64] |= std::uint64_t{1} << (row % 64);
  }
  void add_all(const Bits& other) {
    words.resize(std::max(words.size(), other.words.size()));
    for (std::size_t at = 0; at < other.words.size(); ++at) words[at] |= other.words[at];
  }
  [[nodiscard]] Bits without(const Bits& other) const {
    Bits rest = *this;
    for (std::size_t at = 0; at < words.size(); ++at) rest.words[at] &= ~other.word(at);
    while (!rest.words.empty() && rest.words.back() == 0) rest.words.pop_back();
    return rest;
  }
  [[nodiscard]] std::size_t count_within(const Bits& other) const {
    std::size_t count = 0;
    for (std::size_t at = 0; at < words.size(); ++at) count += std::popcount(words[at] & other.word(at));
    return count;
  }
  [[nodiscard]] std::size_t count() const { return count_within(*this); }
  [[nodiscard]] std::vector<std::size_t> rows() const {
    std::vector<std::size_t> all;
    for (std::size_t row = 0; row < 64 * words.size(); ++row) {
      if (has(row)) all.push_back(row);
    }
    return all;
  }
  // The last word is never 0.
  [[nodiscard]] bool empty() const { return words.empty(); }

  friend auto operator<=>(const Bits&, const Bits&) = default;
};

}  // namespace hanrei::eventb::strengthening

#pragma once

#include <random>

#include "engine/large/bit_table.hpp"

namespace hanrei::engine {

// Some adjacent bits of a state.
struct BitField {
  std::size_t word = 0;
  Word mask = 0;
};

// Guesses where the variables lie in a model's states: the bits of one tend to change together.
class FieldFinder {
 public:
  explicit FieldFinder(std::size_t state_words) : changes_(64 * state_words), changes_with_lower_(64 * state_words) {}

  void add_step(StateView source, StateView target);
  // Bits that have not changed go with those below them, as the top of a counter that has not got far.
  [[nodiscard]] std::vector<BitField> fields() const;

 private:
  std::vector<std::uint32_t> changes_;  // of each bit
  std::vector<std::uint32_t> changes_with_lower_;
};

// Says whether a state is the first in which a few fields have their values together (Lipovetzky and Geffner, "Width
// and serialization of classical planning problems", 2012). A search that goes on only from such states tries all
// their combinations, however many the other variables make.
class Novelty {
 public:
  // It watches groups of `width` fields: all single ones, or some that it draws.
  Novelty(std::span<const BitField> fields, std::size_t width, std::uint64_t effort, std::mt19937_64& random);

  // The source has been seen.
  bool is_new(StateView source, StateView target);
  // How many states there would be if the groups took the values that it has seen independently, as a power of ten.
  [[nodiscard]] double digits_of_product() const;

 private:
  struct Watch {
    Word mask;
    std::size_t group;  // where it begins
  };

  std::size_t width_;
  std::vector<BitField> groups_;  // end to end
  std::vector<std::vector<Watch>> by_word_;
  std::vector<std::uint64_t> values_;  // how many each group has changed to
  BitTable seen_;
};

}  // namespace hanrei::engine

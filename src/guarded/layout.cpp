#include "guarded/layout.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace hanrei::guarded {
namespace {

constexpr std::uint32_t word_bits = 64;

std::pair<std::size_t, std::size_t> word_and_shift(const Layout::Field& field, std::size_t index) {
  return {field.word + (index / field.per_word), field.shift + (index % field.per_word * field.bits)};
}

}  // namespace

// A wide state is stored as a tree over its words, which is smallest if they are about equally full and even in number.
Layout::Layout(std::span<const Variable> variables) {
  constexpr std::size_t most_words_to_balance = 8;
  fill(variables, word_bits);
  if (bits_ < word_bits || words_ > most_words_to_balance) return;
  const std::size_t wanted = words_ + (words_ % 2);
  for (std::uint32_t width = word_bits / 2; width <= word_bits; ++width) {
    fill(variables, width);
    if (words_ <= wanted) return;
  }
}

// In order, so that what is declared together, and so changes together, lies together.
void Layout::fill(std::span<const Variable> variables, std::uint32_t width) {
  fields_.clear();
  std::uint32_t word = 0;
  std::uint32_t used = 0;
  for (const Variable& variable : variables) {
    assert(variable.id == fields_.size());
    Field& field = fields_.emplace_back(Field{
        .bits = static_cast<std::uint32_t>(std::bit_width(variable.range.size() - 1)), .per_word = variable.length});
    assert(field.bits <= 32);
    if (field.bits == 0) continue;
    if (used > 0 && used + (std::uint64_t{field.bits} * variable.length) > width) {
      ++word;
      used = 0;
    }
    field.word = word;
    field.shift = used;
    field.per_word = std::min(variable.length, width / field.bits);
    word += (variable.length - 1) / field.per_word;
    used += ((variable.length - 1) % field.per_word + 1) * field.bits;
  }
  words_ = word + 1;
  bits_ = (std::size_t{word} * word_bits) + used;
}

Integer Layout::read(engine::StateView state, const Variable& variable, std::size_t index) const {
  const Field& field = fields_[variable.id];
  const auto [word, shift] = word_and_shift(field, index);
  return static_cast<Integer>((state[word] >> shift) & field.mask()) + variable.range.min;
}

void Layout::write(engine::State& state, const Variable& variable, std::size_t index, Integer value) const {
  assert(variable.range.contains(value));
  const Field& field = fields_[variable.id];
  const auto [word, shift] = word_and_shift(field, index);
  state[word] = (state[word] & ~(field.mask() << shift)) | static_cast<engine::Word>(value - variable.range.min)
                                                               << shift;
}

}  // namespace hanrei::guarded

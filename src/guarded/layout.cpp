#include "guarded/layout.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <map>

namespace hanrei::guarded {
namespace {

constexpr std::uint32_t word_bits = 64;

std::pair<std::size_t, std::size_t> word_and_shift(const Layout::Field& field, std::size_t index) {
  return {field.word + (index / field.per_word), field.shift + (index % field.per_word * field.bits)};
}

}  // namespace

Layout::Layout(std::span<const Variable> variables) {
  std::multimap<std::uint32_t, std::uint32_t> words_by_room{{word_bits, 0}};
  for (const Variable& variable : variables) {
    assert(variable.id == fields_.size());
    Field& field = fields_.emplace_back(Field{
        .bits = static_cast<std::uint32_t>(std::bit_width(variable.range.size() - 1)), .per_word = variable.length});
    assert(field.bits <= 32);
    const std::uint32_t needed = field.bits * variable.length;
    if (needed == 0) continue;
    std::uint32_t last_word = 0;
    std::uint32_t used = 0;
    if (const auto fit = words_by_room.lower_bound(needed); fit != words_by_room.end()) {
      last_word = field.word = fit->second;
      field.shift = word_bits - fit->first;
      used = field.shift + needed;
      words_by_room.erase(fit);
    } else {
      if (bits_ == 0) words_by_room.clear();
      field.word = bits_ == 0 ? 0 : static_cast<std::uint32_t>(words_);
      field.per_word = std::min(variable.length, word_bits / field.bits);
      last_word = field.word + ((variable.length - 1) / field.per_word);
      used = ((variable.length - 1) % field.per_word + 1) * field.bits;
      words_ = last_word + 1;
    }
    words_by_room.emplace(word_bits - used, last_word);
    bits_ = std::max(bits_, (std::size_t{last_word} * word_bits) + used);
  }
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

void Layout::cover(engine::State& state, std::uint32_t variable, Interval indices) const {
  for (Integer index = indices.min; index <= indices.max; ++index) {
    const auto [word, shift] = word_and_shift(fields_[variable], index);
    state[word] |= fields_[variable].mask() << shift;
  }
}

}  // namespace hanrei::guarded

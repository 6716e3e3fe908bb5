#include "engine/large/novelty.hpp"

#include <cmath>
#include <set>

#include "engine/state_hash.hpp"

namespace hanrei::engine {

void FieldFinder::add_step(StateView source, StateView target) {
  for (std::size_t word = 0; word < source.size(); ++word) {
    const Word changed = source[word] ^ target[word];
    for (Word rest = changed; rest != 0; rest &= rest - 1) {
      const unsigned bit = std::countr_zero(rest);
      ++changes_[(64 * word) + bit];
      changes_with_lower_[(64 * word) + bit] += (changed << 1U >> bit) & 1U;
    }
  }
}

std::vector<BitField> FieldFinder::fields() const {
  constexpr std::uint32_t rarest_in_one_field = 5;
  std::vector<BitField> fields;
  for (std::size_t bit = 0; bit < changes_.size(); ++bit) {
    if (bit % 64 == 0 || changes_with_lower_[bit] * rarest_in_one_field < changes_[bit]) fields.push_back({bit / 64});
    fields.back().mask |= Word{1} << (bit % 64);
  }
  return fields;
}

Novelty::Novelty(std::span<const BitField> fields, std::size_t width, std::uint64_t effort, std::mt19937_64& random)
    : width_(std::min(width, fields.size())), by_word_(fields.back().word + 1), seen_(effort) {
  // Wide groups have so many values that only one can be gone through.
  const std::size_t draws = width_ == 1 ? 16 * fields.size() : width_ == 2 ? std::size_t{1} << (3 * (random() % 4)) : 1;
  std::set<std::set<std::size_t>> chosen;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    std::set<std::size_t> numbers;
    while (numbers.size() < width_) numbers.insert(random() % fields.size());
    if (!chosen.insert(numbers).second) continue;
    const std::size_t group = groups_.size();
    for (const std::size_t number : numbers) {
      by_word_[fields[number].word].push_back({fields[number].mask, group});
      groups_.push_back(fields[number]);
    }
  }
  values_.resize(groups_.size());
}

bool Novelty::is_new(StateView source, StateView target) {
  bool found = false;
  for (std::size_t word = 0; word < source.size(); ++word) {
    const Word changed = source[word] ^ target[word];
    if (changed == 0) continue;
    for (const auto [mask, group] : by_word_[word]) {
      if ((changed & mask) == 0) continue;
      Word hash = group + 1;
      for (const BitField& field : std::span(groups_).subspan(group, width_))
        hash =
            scramble(hash) + ((target[field.word] & field.mask) >> static_cast<unsigned>(std::countr_zero(field.mask)));
      if (!seen_.add(scramble(hash))) continue;
      found = true;
      ++values_[group];
    }
  }
  return found;
}

double Novelty::digits_of_product() const {
  double digits = 0;
  for (const std::uint64_t count : values_) digits += count == 0 ? 0 : std::log10(std::max<double>(2, count));
  return digits;
}

}  // namespace hanrei::engine

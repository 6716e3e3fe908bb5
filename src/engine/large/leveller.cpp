#include "engine/large/leveller.hpp"

#include <cmath>

#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

constexpr unsigned height_bits = 18;
constexpr unsigned most_proposals = 64;

}  // namespace

Leveller::Leveller(std::vector<BitField> fields, std::mt19937_64& random)
    : fields_(std::move(fields)),
      random_(random),
      rise_(std::ldexp(1, -static_cast<int>(random() % 3))),
      heights_(std::size_t{1} << height_bits) {}

// Neighbouring values have neighbouring places, and so seldom share one.
double& Leveller::height_of(std::size_t field, StateView state) {
  const auto [word, mask] = fields_[field];
  const Word value = (state[word] & mask) >> static_cast<unsigned>(std::countr_zero(mask));
  return heights_[(value + (scramble(field + 1 + (value >> height_bits << 16U)) >> 32U)) % heights_.size()];
}

double Leveller::climb(StateView source, StateView target) {
  double sum = 0;
  for (std::size_t field = 0; field < fields_.size(); ++field) {
    const auto [word, mask] = fields_[field];
    if (((source[word] ^ target[word]) & mask) == 0) continue;
    double& here = height_of(field, source);
    sum += height_of(field, target) - here;
    here += rise_;
  }
  return sum;
}

StateView Leveller::choose(StateView source, const Successors& steps) {
  for (unsigned proposals = 1;; ++proposals) {
    const StateView target = steps.state(random_() % steps.size());
    if (proposals == most_proposals) return target;
    if (std::ranges::equal(source, target)) continue;
    if (const double up = climb(source, target); up <= 0 || up < std::exponential_distribution<>()(random_))
      return target;
  }
}

}  // namespace hanrei::engine

#pragma once

#include "notations/promela/sizing/sampling.hpp"

namespace hanrei::promela {

// Guesses a range for each variable. A guess that is too small costs a new search, and never a wrong answer.
class RangeGuess {
 public:
  explicit RangeGuess(const PromelaModel& model);

  // The value also goes to the variables that are copied from this one.
  void make_room(Sample& sample, std::uint32_t variable, Integer value) const;
  // Each degree of `caution` leaves more to spare.
  [[nodiscard]] std::vector<Interval> ranges(const Sample& sample, int caution) const;

 private:
  void scan(const guarded::Block& block);
  [[nodiscard]] std::uint64_t bits_of(const std::vector<Interval>& ranges, const Sample& sample) const;

  const Storage& storage_;
  std::vector<std::optional<Interval>> constants_;  // that the code assigns, by variable
  std::vector<std::set<std::uint32_t>> copies_;
};

}  // namespace hanrei::promela

#pragma once

#include <span>
#include <string_view>

#include "support/budget.hpp"

namespace hanrei::fuzzing {

enum class Ending : std::uint8_t { accepted, refused, limited };

// A reader of ours, with all that `lint` does after it.
struct Target {
  std::string_view name;
  void (*read)(std::string_view input, const Budget& budget);

  // Only an InputError or a limit is caught: whatever else happens is a finding.
  [[nodiscard]] Ending feed(std::string_view input, Seconds patience) const;
};

std::span<const Target> targets();

}  // namespace hanrei::fuzzing

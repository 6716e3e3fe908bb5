#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hanrei {

// The name that `typed` is most likely a slip for: one edit away, or two in a long name, ignoring letter case.
std::optional<std::string> near_miss(std::string_view typed, std::span<const std::string> names);

// The way out of an unknown name: the near miss, or else the names there are.
std::string did_you_mean(std::string_view typed, std::span<const std::string> names);

}  // namespace hanrei

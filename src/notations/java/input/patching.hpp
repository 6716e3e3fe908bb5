#pragma once

#include <string>
#include <string_view>

namespace hanrei::java::input {

// A class of ../patches named X__ is a patch for the JDK's class X; see the README there.
inline constexpr std::string_view patch_suffix = "__";

// The class with the patch's methods in place of its own.
std::string patched(std::string_view original, std::string_view patch);
// A class of ours, in which each X__ has become X.
std::string without_patch_names(std::string_view bytes);

}  // namespace hanrei::java::input

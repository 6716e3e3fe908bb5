#pragma once

#include <string_view>

// The scripts beside this file, which the build puts into the program.
namespace hanrei::csp {

inline constexpr std::string_view conflict_library_name = "hanrei/conflict.csp";

std::string_view prelude_text();
std::string_view conflict_library_text();

}  // namespace hanrei::csp

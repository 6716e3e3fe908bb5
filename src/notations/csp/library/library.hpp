#pragma once

#include "support/embedded.hpp"

namespace hanrei::csp {

inline constexpr std::string_view conflict_library_name = "hanrei/conflict.csp";

// The scripts beside this file.
EmbeddedFiles library_files();

}  // namespace hanrei::csp

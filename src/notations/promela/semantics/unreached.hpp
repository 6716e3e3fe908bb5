#pragma once

#include "notations/promela/semantics/system.hpp"

namespace hanrei::promela {

// A note for each proctype with statements that no run comes to. A statement of an inline or a macro is reached if any
// copy of it is. Without marks, only those that no path of the text leads to.
Diagnostics describe_unreached(const System& system, std::span<const std::uint8_t> marks);

}  // namespace hanrei::promela

#pragma once

#include "notations/tables/design/design.hpp"

namespace hanrei::tables {

// Which queues were ever full and, after a complete search, which cells no run reaches.
Diagnostics describe_coverage(const Design& design, std::span<const std::uint8_t> marks, bool complete);

}  // namespace hanrei::tables

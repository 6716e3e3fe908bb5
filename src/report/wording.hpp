#pragma once

#include "engine/result.hpp"

namespace hanrei::report {

std::string_view name_of(Severity severity);
// "design.md:12:5", as editors parse it.
std::string file_position(const Place& place);
std::string show_bytes(std::uint64_t bytes);
std::string show_time(Seconds time);

}  // namespace hanrei::report

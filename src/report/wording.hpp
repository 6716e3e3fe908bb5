#pragma once

#include "engine/result.hpp"

namespace hanrei::report {

enum class Language : std::uint8_t { english, japanese };

std::string_view name_of(Severity severity);
// "design.md:12:5", as editors parse it.
std::string file_position(const Place& place);
// "Heater!C4", or "lock.pml:12"
std::string short_place(const Place& place);
std::string show_bytes(std::uint64_t bytes);
std::string show_time(Seconds time);

}  // namespace hanrei::report

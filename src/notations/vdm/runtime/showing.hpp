#pragma once

#include "notations/vdm/runtime/value.hpp"

namespace hanrei::vdm::exec {

// In VDM's own syntax. An object is its number, and with `objects` also its class and instance variables.
std::string show(const Value& value, Values objects = {});
// Cut short for a message. An object is its class, if there are `objects`, and its number.
std::string brief(const Value& value, Values objects = {}, std::size_t most_bytes = 120);

bool is_string(const Value& value);
Value make_string(std::string_view text);
// The characters of a string, or else the value as it is shown.
std::string plain_text(const Value& value, Values objects = {});

}  // namespace hanrei::vdm::exec

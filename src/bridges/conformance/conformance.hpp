#pragma once

#include "engine/notation.hpp"

namespace hanrei::conformance {

// Tables, joined to the Java code that the setting --code names.
const engine::Notation& notation();

// Settings of `conform` alone.
inline constexpr std::string_view keep_going_setting = "--keep-going";
inline constexpr std::string_view unit_test_setting = "--unit-test";

// A draft of the Actions table.
engine::Exhibit suggest(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

// The control-flow graphs of the Java code that the request names, with no specification.
std::string draw_code(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::conformance

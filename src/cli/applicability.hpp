#pragma once

#include "cli/options.hpp"

// What applies where. The tables of docs/command-line.md are tested against it.
namespace hanrei::cli {

// "--fair does not apply to CSPm; it is for tables and Promela"
[[noreturn]] void refuse(const std::string& what, const std::string& here, std::span<const std::string> elsewhere);

bool applies(std::string_view command, const engine::Notation& notation);
bool applies(const engine::Setting& setting, std::string_view command, const engine::Notation& owner);

// Throws InputError unless the command, and every option that was given, applies to the notation.
void refuse_what_does_not_apply(const Options& options, const engine::Notation& notation);

}  // namespace hanrei::cli

#pragma once

#include "cli/options.hpp"

namespace hanrei::cli {

std::span<const engine::Notation* const> all_notations();
// By --notation, or else by the names of the files. Throws InputError.
const engine::Notation& notation_for(const Options& options);
// For a message: "Event-B".
std::string title_of(const engine::Notation& notation);

}  // namespace hanrei::cli

#pragma once

#include "cli/options.hpp"

namespace hanrei::cli {

std::span<const engine::Notation* const> all_notations();
// By --notation, or else by the names of the files. Throws InputError.
const engine::Notation& notation_for(const Options& options);
// Throws InputError for an option that only other notations have.
void refuse_foreign_settings(const engine::Notation& notation, const engine::Request& request);

}  // namespace hanrei::cli

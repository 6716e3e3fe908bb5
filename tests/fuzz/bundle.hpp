#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::fuzzing {

// One input may stand for several files: a line "-- NAME --" begins the next. Text before the first has `first_name`.
// A name is taken only if it is plain and ends in one of `extensions`; no source of Java, say, can reach javac.
std::vector<TextFile> files_in_bundle(std::string_view input, std::string_view first_name, Words extensions);

// Files below a name that ends in .xlsx, .zip or .jar go into that archive, so that no checksum stops a mutation.
// Returns what was written at the top of the folder, in the order of the input.
std::vector<std::filesystem::path> write_bundle(std::span<const TextFile> files, const std::filesystem::path& folder);

}  // namespace hanrei::fuzzing

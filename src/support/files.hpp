#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace hanrei {

// All throw InputError.
std::string read_file(const std::filesystem::path& file, std::uint64_t most_bytes);
void refuse_to_overwrite(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);
// The file is replaced whole or not at all.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(const std::filesystem::path&)>& write_draft);
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace hanrei

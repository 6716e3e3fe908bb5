#pragma once

#include <cstdint>
#include <filesystem>

namespace hanrei {

// What the machine, or the container around this process, has to give. `root` holds proc/ and sys/.
std::uint64_t available_memory(const std::filesystem::path& root = "/");
unsigned usable_cores(const std::filesystem::path& root = "/");

// A file that is built beside the program, or installed in ../lib/hanrei.
std::filesystem::path installed_file(const std::filesystem::path& name);

std::uint64_t resident_memory();
std::uint64_t peak_resident_memory();

}  // namespace hanrei

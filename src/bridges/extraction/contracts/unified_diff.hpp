#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hanrei::contracts {

// Of a decoded text. What it replaces lies within one line.
struct Edit {
  std::size_t at = 0;
  std::string text;
  std::size_t replaced = 0;
};

// Edits at one position are made in the order given.
std::string edited(std::string_view text, std::span<const Edit> edits);

// For `git apply` and `patch -p1`. `bytes` is the file as it is, whose encoding and line ends are kept. Throws
// InputError if lines cannot be told in it, as in UTF-16.
std::string unified_diff(const std::string& path, std::string_view bytes, const std::string& encoding,
                         std::span<const Edit> edits);

}  // namespace hanrei::contracts

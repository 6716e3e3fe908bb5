#pragma once

#include <span>
#include <string_view>

namespace hanrei {

// A file that the build puts into the program (hanrei_embed in cmake/Layers.cmake).
struct EmbeddedFile {
  std::string_view name;  // its path below the folder that was embedded
  std::string_view text;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

// There must be one of that name.
std::string_view text_of(EmbeddedFiles files, std::string_view name);

}  // namespace hanrei

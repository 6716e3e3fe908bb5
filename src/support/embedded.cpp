#include "support/embedded.hpp"

#include <algorithm>
#include <cassert>

namespace hanrei {

std::string_view text_of(EmbeddedFiles files, std::string_view name) {
  const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
  assert(file != files.end());
  return file->text;
}

}  // namespace hanrei

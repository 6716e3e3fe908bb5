#pragma once

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei {

// To stand between quotes in a label.
inline std::string dot_text(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

}  // namespace hanrei

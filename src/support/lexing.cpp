#include "support/lexing.hpp"

#include <fmt/format.h>

#include "support/unicode.hpp"

namespace hanrei {

std::size_t wide_space_length(std::string_view text) {
  for (const std::string_view space : {"\u3000", "\u00A0", "\u2009", "\u200B", "\uFEFF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

Stray stray_character(std::string_view text, std::string_view notation) {
  const std::string_view character = text.substr(0, first_character_length(text));
  if (character == replacement_character) return {not_in_encoding, name_the_encoding};
  const std::string plain = normalize(character);
  return {fmt::format("{} has no meaning in {}", quoted_text(character), notation),
          plain == character || plain.empty() ? "" : "write " + quoted_text(plain)};
}

}  // namespace hanrei

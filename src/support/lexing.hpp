#pragma once

#include <string>
#include <string_view>

// What the notations' lexers have in common. Text is as decode() gives it.
namespace hanrei {

inline constexpr const char* not_in_encoding = "these bytes are not text in the encoding that was used";
inline constexpr const char* name_the_encoding = "name the file's own, as in --encoding cp932 or --encoding utf-16";

std::size_t wide_space_length(std::string_view text);
// The length in bytes of the space or line end that `text` starts with, or zero. Those that editors put in unseen
// count.
inline std::size_t space_length(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<unsigned char>(text[0]) >= 0x80) return wide_space_length(text);
  return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') ? 1 : 0;
}

// Moves a line and a column, which counts characters, past `text`.
inline void move_past(std::string_view text, int& line, int& column) {
  for (const char byte : text) {
    if (byte == '\n') {
      ++line;
      column = 1;
    } else if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
      ++column;
    }
  }
}

struct Stray {
  std::string fault;
  std::string way_out;
};

// What to say of the character that `text` starts with, if no token of the notation can.
Stray stray_character(std::string_view text, std::string_view notation);

}  // namespace hanrei

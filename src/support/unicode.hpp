#pragma once

#include <string>
#include <string_view>

namespace hanrei {

// What decode() puts in place of bytes that are not text in the encoding.
inline constexpr std::string_view replacement_character = "\uFFFD";

// UTF-8 with "\n" line ends and no byte-order mark. Throws InputError for an encoding that does not exist.
std::string decode(std::string_view bytes, const std::string& encoding);

// NFKC, which folds full-width letters and half-width kana, without invisible characters.
std::string normalize(std::string_view text);

std::u32string code_points(std::string_view text);
std::string to_utf8(char32_t code_point);
// The length in bytes of the letter, digit or underscore that `text` starts with, or zero.
std::size_t word_character_length(std::string_view text);
std::size_t first_character_length(std::string_view text);

// Columns in a terminal: two for kanji and kana.
std::size_t display_width(std::string_view text);
// With spaces after it, up to so many columns.
std::string padded(const std::string& text, std::size_t width);
// Control characters become spaces, so that a user's text cannot steer a terminal or end a line.
std::string printable(std::string_view text);
// One line of at most about 60 characters, between quotes, for a message.
std::string quoted_text(std::string_view text);

}  // namespace hanrei

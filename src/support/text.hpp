#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hanrei {

std::string_view trim(std::string_view text);
std::string lower_ascii(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// Runs of white space, line breaks included, become one space.
std::string single_line(std::string_view text);
// Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);
std::optional<std::int64_t> parse_integer(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

using Words = std::initializer_list<std::string_view>;
bool is_one_of(std::string_view text, Words words);
bool contains_any(std::string_view text, Words words);
// These remove the first of `words` that is there, with the white space beside it.
bool remove_prefix(std::string_view& text, Words words);
bool remove_suffix(std::string_view& text, Words words);

// A spreadsheet's name for a column, counted from 1: "AB".
std::string column_letters(int number);
// Quoted if need be, so that a shell takes it as one word of text.
std::string shell_word(std::string_view text);
// "1,234,567"
std::string with_commas(std::uint64_t number);
// "1 state", "2 states"
std::string counted(std::uint64_t number, std::string_view noun);
// "a, b, c and 4 more"
std::string listed(std::span<const std::string> items, std::size_t most = 12);

}  // namespace hanrei

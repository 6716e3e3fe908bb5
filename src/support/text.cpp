#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace hanrei {
namespace {

constexpr std::string_view white_space = " \t\r\n";

// Nearly all tests fail on the first byte, and need no call to memcmp.
bool starts_with(std::string_view text, std::string_view word) {
  return !text.empty() && text.front() == word.front() && text.starts_with(word);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower_ascii(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string single_line(std::string_view text) {
  std::string result;
  for (const char c : trim(text)) {
    if (white_space.find(c) == std::string_view::npos) {
      result += c;
    } else if (result.back() != ' ') {
      result += ' ';
    }
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

bool is_one_of(std::string_view text, Words words) { return std::ranges::find(words, text) != words.end(); }

bool contains_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(text, word); });
}

bool remove_prefix(std::string_view& text, Words words) {
  const auto* found = std::ranges::find_if(words, [&](std::string_view word) { return starts_with(text, word); });
  if (found == words.end()) return false;
  text = trim(text.substr(found->size()));
  return true;
}

bool remove_suffix(std::string_view& text, Words words) {
  const auto* found = std::ranges::find_if(words, [&](std::string_view word) { return text.ends_with(word); });
  if (found == words.end()) return false;
  text = trim(text.substr(0, text.size() - found->size()));
  return true;
}

std::string column_letters(int number) {
  std::string letters;
  for (; number > 0; number = (number - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('A' + ((number - 1) % 26)));
  return letters;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_ascii_letter(c) || is_digit(c) || contains("_-./", {&c, 1}); };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? std::string(text)
                                                              : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  return fmt::format("{} and {} more", fmt::join(items.first(most), ", "), items.size() - most);
}

}  // namespace hanrei

#include "notations/promela/text/token.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Kind = Token::Kind;

constexpr auto long_symbols = std::to_array<std::string_view>(
    {"...", "::", "->", "--", "++", "<<", ">>", "<=", ">=", "==", "!=", "!!", "??", "&&", "||", "..", "##"});
constexpr std::string_view short_symbols = "{}()[];:,.=<>+-*/%&|^~!?@#\\";

class Scanner {
 public:
  Scanner(std::string_view text, std::uint32_t file, const Sources& sources)
      : rest_(text), at_{file, 1, 1}, sources_(sources) {}

  Tokens scan() {
    Tokens tokens;
    for (Token token{.starts_line = true}; skip_blank(token), !rest_.empty(); token = {}) {
      const auto [kind, length] = measure();
      token.kind = kind;
      token.text = rest_.substr(0, length);
      token.at = at_;
      advance(length);
      tokens.push_back(token);
    }
    return tokens;
  }

 private:
  void advance(std::size_t length) {
    move_past(rest_.substr(0, length), at_.line, at_.column);
    rest_.remove_prefix(length);
  }

  // The length of a backslash that joins two lines, or zero.
  [[nodiscard]] std::size_t splice_at(std::size_t offset) const {
    if (rest_[offset] != '\\') return 0;
    const std::size_t end = rest_.find_first_not_of(" \t\r", offset + 1);
    return end != std::string_view::npos && rest_[end] == '\n' ? end + 1 - offset : 0;
  }

  [[nodiscard]] std::size_t blank_length() const {
    if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) sources_.fail({.at = at_}, "this comment is not closed", "end it with */");
      return end + 2;
    }
    // SPIN passes over the end of a comment that was never opened, as is left by one comment within another.
    if (rest_.starts_with("*/") && !rest_.starts_with("*/*") && !rest_.starts_with("*//")) return 2;
    if (rest_.starts_with("//")) {
      std::size_t end = 2;
      for (; end < rest_.size() && rest_[end] != '\n'; end += std::max<std::size_t>(1, splice_at(end))) {
        // In Shift-JIS, the second byte of many kanji is that of a backslash.
        if (splice_at(end) == 0 || !contains(rest_.substr(0, end), replacement_character)) continue;
        sources_.fail({.at = at_},
                      "this comment is not text in the encoding, and its last byte would join the next line to it",
                      name_the_encoding);
      }
      return end;
    }
    return std::max(space_length(rest_), splice_at(0));
  }

  void skip_blank(Token& token) {
    while (const std::size_t length = rest_.empty() ? 0 : blank_length()) {
      token.starts_line |= rest_[0] == '\n';
      token.is_spaced = true;
      advance(length);
    }
  }

  [[nodiscard]] std::pair<Kind, std::size_t> measure() const {
    std::size_t length = 0;
    while (const std::size_t more = word_character_length(rest_.substr(length))) length += more;
    if (length > 0) return {is_digit(rest_[0]) ? Kind::number : Kind::name, length};
    if (rest_[0] == '"' || rest_[0] == '\'') {
      for (length = 1; length < rest_.size() && rest_[length] != '\n'; length += rest_[length] == '\\' ? 2 : 1) {
        if (rest_[length] == rest_[0]) return {rest_[0] == '"' ? Kind::string : Kind::character, length + 1};
      }
    }
    for (const std::string_view symbol : long_symbols) {
      if (symbol[0] == rest_[0] && rest_.starts_with(symbol)) return {Kind::symbol, symbol.size()};
    }
    return {contains(short_symbols, rest_.substr(0, 1)) ? Kind::symbol : Kind::stray, first_character_length(rest_)};
  }

  std::string_view rest_;
  Position at_;
  const Sources& sources_;
};

}  // namespace

std::string Sources::line_of(Position position) const {
  const std::string& file = files_[position.file].name;
  return fmt::format("{}:{}", file.substr(file.rfind('/') + 1), position.line);
}

void Sources::fail(const Token& token, const std::string& fault, const std::string& way_out) const {
  const std::string origin = token.macro.empty() ? ""
                                                 : fmt::format(" (in the macro {}, at {}:{})", quoted_text(token.macro),
                                                               line_of(token.written), token.written.column);
  throw InputError(place_of(token.at), fault + origin, way_out);
}

Tokens tokenize(std::string_view text, std::uint32_t file, const Sources& sources) {
  return Scanner(text, file, sources).scan();
}

std::string spelling_of(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.is_spaced && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

std::optional<std::int64_t> value_of(const Token& token) {
  std::string_view text = token.text;
  if (token.kind == Kind::character) {
    if (text.size() == 3) return static_cast<unsigned char>(text[1]);
    if (text.size() != 4 || text[1] != '\\') return std::nullopt;
    const std::size_t escape = std::string_view("nrtf").find(text[2]);
    return escape == std::string_view::npos ? text[2] : std::string_view("\n\r\t\f")[escape];
  }
  const int base = remove_prefix(text, {"0x", "0X"}) ? 16 : 10;
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  const bool is_whole = std::string_view(end, text.end()).find_first_not_of("uUlL") == std::string_view::npos;
  return error == std::errc{} && is_whole ? std::optional(value) : std::nullopt;
}

}  // namespace hanrei::promela

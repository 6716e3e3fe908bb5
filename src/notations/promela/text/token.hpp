#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"

namespace hanrei::promela {

struct Position {
  std::uint32_t file = 0;
  int line = 0;
  int column = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

struct Token {
  enum class Kind : std::uint8_t { name, number, character, string, symbol, stray, end };

  Kind kind = Kind::end;
  std::string_view text;
  Position at;  // for the body of a macro, where that was used
  bool starts_line = false;
  bool is_spaced = false;
  bool is_final = false;   // it named a macro that was being expanded, and so is never expanded
  std::string_view macro;  // whose body it comes from
  Position written;        // there

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
};

using Tokens = std::vector<Token>;

// The texts that tokens point into.
class Sources {
 public:
  struct File {
    std::string name;  // empty for the command line
    std::string_view text;

    friend bool operator==(const File&, const File&) = default;
  };

  std::uint32_t add_file(File file) {
    files_.push_back(std::move(file));
    return static_cast<std::uint32_t>(files_.size() - 1);
  }
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  [[nodiscard]] Place place_of(Position position) const {
    return {files_[position.file].name, position.line, position.column};
  }
  // "file:line"
  [[nodiscard]] std::string line_of(Position position) const;
  [[noreturn]] void fail(const Token& token, const std::string& fault, const std::string& way_out = {}) const;

 private:
  std::vector<File> files_;
  std::deque<std::string> texts_;
};

// Cuts any text into tokens, without its comments. What is no token of Promela or of C's preprocessor is a stray.
Tokens tokenize(std::string_view text, std::uint32_t file, const Sources& sources);

// On one line, spaced as it was written.
std::string spelling_of(std::span<const Token> tokens);
// Of a number or a character. Nothing if it is malformed or too large.
std::optional<std::int64_t> value_of(const Token& token);

}  // namespace hanrei::promela

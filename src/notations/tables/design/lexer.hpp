#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

namespace hanrei::tables {

struct Token {
  enum class Kind : std::uint8_t { word, number, quoted, symbol, end };

  Kind kind = Kind::end;
  std::string text;  // a symbol has its ASCII spelling, and "and", "or" and "not" are symbols

  std::size_t offset = 0;  // in the text

  [[nodiscard]] bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

// Cuts any text into tokens, prose too: what it does not know becomes a symbol that no parser accepts.
class Lexer {
 public:
  // A name with spaces or punctuation in it is one word from now on.
  void learn(const std::string& name);
  // The last token is of kind `end`.
  [[nodiscard]] std::vector<Token> tokens(std::string_view text) const;

 private:
  [[nodiscard]] std::size_t word_length(std::string_view text) const;

  std::unordered_set<std::string> odd_names_;
  std::set<std::size_t, std::greater<>> odd_lengths_;
};

}  // namespace hanrei::tables

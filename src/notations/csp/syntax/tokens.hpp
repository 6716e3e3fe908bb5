#pragma once

#include <optional>

#include "notations/csp/syntax/sources.hpp"

namespace hanrei::csp {

struct Token {
  enum class Form : std::uint8_t { end, name, mark, number, character, string };  // a keyword is a mark

  Form form = Form::end;
  std::string_view text;
  Span span;
  bool starts_line = false;
};

// The tokens of one source, read as they are asked for.
class Tokens {
 public:
  Tokens(const Sources& sources, std::uint32_t source);

  [[nodiscard]] const Token& peek() const { return next_; }
  [[nodiscard]] Token peek_second() const { return Tokens(*this).skip().peek(); }
  [[nodiscard]] bool at(std::string_view mark) const { return next_.form == Token::Form::mark && next_.text == mark; }
  Token take();
  bool accept(std::string_view mark);
  void expect(std::string_view mark);
  Token expect_name();
  // Takes only the first character of a mark, as the '>' of '>=' where it ends a sequence.
  void take_first_character();
  void skip_line();
  // From `first` to the last token taken.
  [[nodiscard]] Span since(Span first) const { return {first.source, first.begin, last_end_}; }
  // The same stretch on one line, without comments.
  [[nodiscard]] std::string text_since(Span first) const;
  [[noreturn]] void fail_expecting(const std::string& wanted) const;

  const Sources& sources;

 private:
  Tokens& skip();
  void read_from(std::size_t at);
  [[nodiscard]] std::size_t after_space(std::size_t at) const;
  [[nodiscard]] std::size_t after_comment(std::size_t start) const;
  [[nodiscard]] std::size_t after_name(std::size_t at) const;
  [[nodiscard]] std::size_t after_quotation(std::size_t start) const;
  [[nodiscard]] std::size_t after_mark(std::size_t at) const;
  [[nodiscard]] Span span_of(std::size_t begin, std::size_t end) const;

  std::uint32_t source_;
  std::string_view text_;
  Token next_;
  std::uint32_t last_end_ = 0;
};

// The characters of a string or character token.
std::u32string unquoted(const Token& token);

}  // namespace hanrei::csp

#pragma once

#include "notations/promela/text/token.hpp"
#include "support/budget.hpp"
#include "support/nesting.hpp"

namespace hanrei::promela {

// The tokens that a parser has yet to read. Every member that can fail throws InputError.
class TokenStream {
 public:
  TokenStream(const Tokens& tokens, const Sources& sources, const Budget& budget)
      : pending_(tokens.rbegin(), tokens.rend()), sources_(sources), budget_(budget) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return pending_[pending_.size() - std::min(pending_.size(), ahead + 1)];
  }
  [[nodiscard]] const Token& previous() const { return recent_.back(); }
  Token take();
  bool accept(std::string_view text);
  Token expect(std::string_view text);
  // One that is no keyword.
  Token expect_name(std::string_view what);
  // From an opening bracket to the one that closes it.
  Tokens take_bracketed(std::string_view open, std::string_view close);
  // They are read next.
  void put_back(const Tokens& tokens);

  // In a body, a line break after a complete expression ends the statement, even if the next line could continue it.
  [[nodiscard]] bool at_line_break() const { return in_body && parentheses_ == 0 && peek().starts_line; }
  bool in_body = false;

  // The spelling of what is taken from now on.
  void start_recording();
  [[nodiscard]] std::size_t mark() const { return recent_.size(); }
  [[nodiscard]] std::string recorded(std::size_t from = 1) const {
    return spelling_of(std::span(recent_).subspan(from));
  }

  [[noreturn]] void fail(const Token& token, const std::string& fault, const std::string& way_out = {}) const;
  [[noreturn]] void unexpected(std::string_view wanted) const;
  // The calls of inlines that are being read, outermost first.
  std::vector<Token> calls;

  template <typename Read>
  auto nested(const Read& read) {
    const Nesting nesting(depth_, deepest_nesting, [&] { fail(peek(), nested_past(deepest_nesting)); });
    return read();
  }

 private:
  static constexpr int deepest_nesting = 200;

  Tokens pending_;  // backwards, down to the end
  Tokens recent_{{}};
  const Sources& sources_;
  const Budget& budget_;
  std::size_t taken_ = 0;
  int parentheses_ = 0;
  int depth_ = 0;
};

bool is_keyword(std::string_view name);

}  // namespace hanrei::promela

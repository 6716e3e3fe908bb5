#include "notations/promela/syntax/token_stream.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "notations/promela/text/macros.hpp"
#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {

bool is_keyword(std::string_view name) {
  static const std::unordered_set<std::string_view> keywords = [] {
    const auto words = split(
        "active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan D_proctype d_step do else "
        "empty enabled eval false fi for full get_priority goto hidden if init inline int len local ltl mtype nempty "
        "never nfull notrace np_ od of pc_value pid printf printm priority proctype provided return run select "
        "set_priority short show skip timeout trace true typedef unless unsigned xr xs _ _last _nr_pr _pid _priority",
        ' ');
    return std::unordered_set(words.begin(), words.end());
  }();
  return keywords.contains(name);
}

Token TokenStream::take() {
  if (peek().kind == Token::Kind::end) unexpected("more");
  if (++taken_ % 4096 == 0) budget_.check();
  if (taken_ > most_tokens)
    fail(peek(), fmt::format("with its inlines, the model is past the limit of {} tokens", with_commas(most_tokens)));
  const Token& token = recent_.emplace_back(pending_.back());
  pending_.pop_back();
  parentheses_ += token.is("(") ? 1 : token.is(")") ? -1 : 0;
  return token;
}

bool TokenStream::accept(std::string_view text) {
  if (!peek().is(text)) return false;
  take();
  return true;
}

Token TokenStream::expect(std::string_view text) {
  if (!peek().is(text)) unexpected(quoted_text(text));
  return take();
}

Token TokenStream::expect_name(std::string_view what) {
  if (peek().kind != Token::Kind::name || is_keyword(peek().text)) unexpected(what);
  return take();
}

Tokens TokenStream::take_bracketed(std::string_view open, std::string_view close) {
  const int outer_parentheses = parentheses_;
  Tokens tokens{expect(open)};
  for (int depth = 1; depth > 0;) {
    if (peek().kind == Token::Kind::end)
      fail(tokens.front(), fmt::format("this '{}' is not closed", open), fmt::format("add '{}'", close));
    tokens.push_back(take());
    depth += tokens.back().is(open) ? 1 : tokens.back().is(close) ? -1 : 0;
  }
  parentheses_ = outer_parentheses;
  return tokens;
}

void TokenStream::put_back(const Tokens& tokens) { pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend()); }

void TokenStream::start_recording() { recent_.erase(recent_.begin(), recent_.end() - 1); }

void TokenStream::fail(const Token& token, const std::string& fault, const std::string& way_out) const {
  const std::string call = calls.empty()
                               ? ""
                               : fmt::format(" (in the inline {}, called at {})", quoted_text(calls.back().text),
                                             sources_.line_of(calls.back().at));
  sources_.fail(token, fault + call, way_out);
}

void TokenStream::unexpected(std::string_view wanted) const {
  const Token& token = peek();
  if (token.kind == Token::Kind::stray && static_cast<unsigned char>(token.text[0]) >= 0x80) {
    const auto [fault, way_out] = stray_character(token.text, "Promela");
    fail(token, fault, way_out);
  }
  if (is_one_of(token.text, {"c_code", "c_decl", "c_expr", "c_state", "c_track"}))
    fail(token, fmt::format("embedded C ({}) is not supported", token.text), "say the same in Promela");
  fail(token, fmt::format("expected {}, but found {}", wanted,
                          token.kind == Token::Kind::end ? "the end of the file"
                          : is_keyword(token.text)       ? "the keyword " + quoted_text(token.text)
                                                         : quoted_text(token.text)));
}

}  // namespace hanrei::promela

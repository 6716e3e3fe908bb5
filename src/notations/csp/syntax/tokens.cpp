#include "notations/csp/syntax/tokens.hpp"

#include <fmt/format.h>

#include <array>

#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

// Longer ones first.
constexpr std::array<std::string_view, 42> long_marks{
    "[FD=", "[VD=", "[RD=", "[T=", "[F=", "[V=", "[R=", "|~|", "|||", "<->", "=>*", "[]",   "/\\",  "->",
    "[>",   "|>",   "||",   "|\\", "/+",  "+\\", "[+",  "+]",  "==",  "!=",  "<=",  ">=",   "{|",   "|}",
    "|)",   "[[",   "[|",   "|]",  "..",  "<-",  "::",  "=>",  "@@",  ":[",  "(| ", "(|\n", "(|\t", "(||)"};
constexpr std::string_view short_marks = "()[]{}<>|,.?!$:=\\@+-*/%^#;&";

bool is_keyword(std::string_view word) {
  return is_one_of(word,
                   {"true",    "false",    "and",      "or",          "not",       "if",      "then",     "else",
                    "let",     "within",   "channel",  "assert",      "datatype",  "subtype", "external", "module",
                    "exports", "nametype", "instance", "transparent", "endmodule", "Timed",   "include",  "_"});
}

// "{-1..1}" and "{-1, 1}" are sets.
bool opens_comment(std::string_view text) {
  if (!text.starts_with("{-")) return false;
  const std::size_t end = std::min(text.find_first_not_of("0123456789", 2), text.size());
  const std::string_view rest = text.substr(end);
  return end == 2 || !(rest.starts_with("..") || rest.starts_with(',') || rest.starts_with('}'));
}

}  // namespace

Tokens::Tokens(const Sources& sources, std::uint32_t source)
    : sources(sources), source_(source), text_(sources.all()[source].text) {
  read_from(0);
  next_.starts_line = true;
}

Span Tokens::span_of(std::size_t begin, std::size_t end) const {
  return {source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::size_t Tokens::after_comment(std::size_t start) const {
  std::size_t at = start + 2;
  for (int open = 1; open > 0;) {
    if (at >= text_.size()) sources.fail(span_of(start, start), "this comment never ends", "close it with -}");
    const int change = opens_comment(text_.substr(at)) ? 1 : text_.substr(at).starts_with("-}") ? -1 : 0;
    open += change;
    at += change == 0 ? 1 : 2;
  }
  return at;
}

std::size_t Tokens::after_space(std::size_t at) const {
  while (at < text_.size()) {
    const std::string_view rest = text_.substr(at);
    if (const std::size_t space = space_length(rest)) {
      at += space;
    } else if (rest.starts_with("--")) {
      at = std::min(text_.find('\n', at), text_.size());
    } else if (opens_comment(rest)) {
      at = after_comment(at);
    } else {
      break;
    }
  }
  return at;
}

// A qualified name, such as M::x, is one token.
std::size_t Tokens::after_name(std::size_t at) const {
  for (;; at += 2) {
    while (at < text_.size()) {
      const std::size_t length = text_[at] == '\'' ? 1 : word_character_length(text_.substr(at));
      if (length == 0) break;
      at += length;
    }
    if (!text_.substr(at).starts_with("::") || at + 2 == text_.size() ||
        word_character_length(text_.substr(at + 2)) == 0)
      return at;
  }
}

std::size_t Tokens::after_quotation(std::size_t start) const {
  for (std::size_t at = start + 1; at < text_.size() && text_[at] != '\n'; at += text_[at] == '\\' ? 2 : 1) {
    if (text_[at] == text_[start]) return at + 1;
  }
  sources.fail(span_of(start, start), "this quotation does not end on its line");
}

std::size_t Tokens::after_mark(std::size_t at) const {
  const std::string_view rest = text_.substr(at);
  if (rest.starts_with(">==")) return at + 1;
  for (const std::string_view mark : long_marks) {
    if (rest.starts_with(mark)) return at + (mark.starts_with("(|") ? 2 : mark.size());
  }
  if (contains(short_marks, rest.substr(0, 1))) return at + 1;
  const auto [fault, way_out] = stray_character(rest, "CSPm");
  sources.fail(span_of(at, at), fault, way_out);
}

void Tokens::read_from(std::size_t at) {
  using Form = Token::Form;
  const std::size_t begin = after_space(at);
  std::size_t end = begin;
  Form form = Form::mark;
  if (begin == text_.size()) {
    form = Form::end;
  } else if (is_digit(text_[begin])) {
    form = Form::number;
    while (end < text_.size() && is_digit(text_[end])) ++end;
  } else if (text_[begin] == '"' || text_[begin] == '\'') {
    form = text_[begin] == '"' ? Form::string : Form::character;
    end = after_quotation(begin);
  } else if (word_character_length(text_.substr(begin)) > 0) {
    end = after_name(begin);
    if (!is_keyword(text_.substr(begin, end - begin))) form = Form::name;
  } else {
    end = after_mark(begin);
  }
  next_ = {form, text_.substr(begin, end - begin), span_of(begin, end), contains(text_.substr(at, begin - at), "\n")};
}

Tokens& Tokens::skip() {
  read_from(last_end_ = next_.span.end);
  return *this;
}

Token Tokens::take() {
  const Token token = next_;
  skip();
  return token;
}

bool Tokens::accept(std::string_view mark) {
  if (!at(mark)) return false;
  skip();
  return true;
}

void Tokens::expect(std::string_view mark) {
  if (!accept(mark)) fail_expecting(quoted_text(mark));
}

Token Tokens::expect_name() {
  if (next_.form != Token::Form::name) fail_expecting("a name");
  return take();
}

void Tokens::take_first_character() { read_from(last_end_ = next_.span.begin + 1); }

void Tokens::skip_line() { read_from(last_end_ = std::min(text_.find('\n', next_.span.begin), text_.size())); }

std::string Tokens::text_since(Span first) const {
  Tokens again(*this);
  std::string text;
  for (again.read_from(first.begin); again.next_.span.begin < last_end_; again.skip()) {
    if (!text.empty() && again.next_.span.begin > again.last_end_) text += ' ';
    text += again.next_.text;
  }
  return text;
}

void Tokens::fail_expecting(const std::string& wanted) const {
  if (next_.form == Token::Form::end)
    sources.fail(span_of(last_end_, last_end_), fmt::format("expected {}, but the text ends", wanted));
  sources.fail(next_.span, fmt::format("expected {}, but found {}", wanted, quoted_text(next_.text)));
}

std::u32string unquoted(const Token& token) {
  const std::u32string written = code_points(token.text.substr(1, token.text.size() - 2));
  std::u32string meant;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const bool is_escape = written[i] == '\\';
    const char32_t letter = written[is_escape ? ++i : i];
    meant += !is_escape ? letter : letter == 'n' ? U'\n' : letter == 't' ? U'\t' : letter == 'r' ? U'\r' : letter;
  }
  return meant;
}

}  // namespace hanrei::csp

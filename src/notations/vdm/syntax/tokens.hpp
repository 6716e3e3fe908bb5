#pragma once

#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm {

enum class TokenKind : std::uint8_t {
  end,
  name,    // perhaps with a qualifier: A`b
  symbol,  // or a reserved word
  integer,
  real,
  character,
  string,
  quote,
  fault,  // already reported
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  // as written
  Position position;
  int begin = 0;
};

// The text with spaces in place of whatever is not VDM: all of a LaTeX document but its `vdm_al` blocks.
std::string without_latex(std::string_view text);
// Whether the code starts with a class, rather than a module or flat definitions.
bool starts_with_class(std::string_view code);
// The last token is `end`. Which words are reserved depends on the spec's dialect and release.
std::vector<Token> tokenize(std::string_view code, int file, const Spec& spec, Diagnostics& faults);
// What stands between the quotes of a string or character, with escapes resolved.
std::string unescaped(std::string_view literal);
// The words of the comments in the gap between two tokens, a line for each line.
std::string comment_text(std::string_view gap);

}  // namespace hanrei::vdm

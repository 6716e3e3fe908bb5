#include "notations/eventb/formulas/tokens.hpp"

#include <fmt/format.h>

#include <array>

#include "notations/eventb/formulas/operators.hpp"
#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

struct Spelling {
  std::string_view unicode;
  FormulaToken::Kind kind;
  Op op;
};

using Spellings = std::map<std::string_view, Spelling>;

Spellings all_spellings() {
  Spellings all;
  for (const Operator& row : operators()) {
    for (const std::string_view text : {row.unicode, row.ascii}) {
      if (!text.empty()) all[text] = {row.unicode, FormulaToken::Kind::operation, row.op};
    }
  }
  for (const std::string_view mark : {"(", ")", "[", "]", "{", "}", ",", "·", "∣", "≔", ":∈", ":∣", "⦂"})
    all[mark] = {mark, FormulaToken::Kind::mark, Op::truth};
  constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({{".", "·"},
                                                                                          {"⋅", "·"},
                                                                                          {"|", "∣"},
                                                                                          {":=", "≔"},
                                                                                          {"::", ":∈"},
                                                                                          {":|", ":∣"},
                                                                                          {"oftype", "⦂"},
                                                                                          {",,", "↦"},
                                                                                          {"+->>", "+>>"},
                                                                                          {"-->>", "->>"},
                                                                                          {"ℕ₁", "ℕ1"},
                                                                                          {"ℙ₁", "ℙ1"},
                                                                                          {"⊕", "<+"},
                                                                                          {"⊲", "◁"},
                                                                                          {"⊳", "▷"}});
  for (const auto& [text, meaning] : synonyms) all[text] = all.at(meaning);
  return all;
}

const Spellings& spellings() {
  static const Spellings all = all_spellings();
  return all;
}

// Unicode counts these among the letters.
bool starts_with_letterlike_symbol(std::string_view text) {
  return is_one_of(text.substr(0, first_character_length(text)), {"ℕ", "ℤ", "ℙ", "λ", "·"});
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  while (!starts_with_letterlike_symbol(text.substr(length))) {
    const std::size_t more = word_character_length(text.substr(length));
    if (more == 0) break;
    length += more;
  }
  return length;
}

FormulaToken spelled(const Spellings::value_type& entry) {
  return {entry.second.kind, entry.second.op, std::string(entry.second.unicode), 0,
          static_cast<std::uint32_t>(entry.first.size())};
}

FormulaToken word_token(std::string_view text, const Scope& scope) {
  const std::string_view word = text.substr(0, word_length(text));
  const auto keyword = spellings().find(word);
  if (keyword != spellings().end() && (keyword->second.unicode == word || !scope.contains(word)))
    return spelled(*keyword);
  FormulaToken token{FormulaToken::Kind::name, Op::identifier, std::string(word), 0,
                     static_cast<std::uint32_t>(word.size())};
  for (const std::string_view prime : {"'", "′", "’"}) {
    if (!text.substr(word.size()).starts_with(prime)) continue;
    token.text += '\'';
    token.length += prime.size();
  }
  return token;
}

FormulaToken first_token(std::string_view text, std::uint32_t offset, const Scope& scope) {
  if (is_digit(text.front())) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const std::string_view value = digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
    return {FormulaToken::Kind::number, Op::number, std::string(value), 0, static_cast<std::uint32_t>(digits.size())};
  }
  if (word_length(text) > 0) return word_token(text, scope);
  constexpr std::size_t longest_symbol = 6;
  for (std::size_t length = std::min(longest_symbol, text.size()); length > 0; --length) {
    if (const auto found = spellings().find(text.substr(0, length)); found != spellings().end()) return spelled(*found);
  }
  const auto [fault, way_out] = stray_character(text, "Event-B");
  throw FormulaError{offset, fault, way_out};
}

}  // namespace

std::vector<FormulaToken> formula_tokens(std::string_view text, const Scope& scope) {
  std::vector<FormulaToken> tokens;
  std::uint32_t offset = 0;
  while (offset < text.size()) {
    if (const std::size_t blank = space_length(text.substr(offset)); blank > 0) {
      offset += blank;
      continue;
    }
    tokens.push_back(first_token(text.substr(offset), offset, scope));
    tokens.back().offset = offset;
    offset += tokens.back().length;
  }
  tokens.push_back({.offset = offset});
  return tokens;
}

bool is_identifier(std::string_view name) {
  if (name.empty() || is_digit(name.front()) || word_length(name) != name.size()) return false;
  const auto keyword = spellings().find(name);
  return keyword == spellings().end() || keyword->second.unicode != name;
}

std::string in_unicode(std::string_view text, const Scope& scope) {
  std::string result;
  std::size_t copied = 0;
  for (const FormulaToken& token : formula_tokens(text, scope)) {
    result += text.substr(copied, token.offset - copied);
    result += token.kind == FormulaToken::Kind::number ? text.substr(token.offset, token.length) : token.text;
    copied = token.offset + token.length;
  }
  return replace_all(result, "{}", "∅");
}

}  // namespace hanrei::eventb

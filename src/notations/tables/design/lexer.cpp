#include "notations/tables/design/lexer.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto symbols = std::to_array<Spelling>(
    {{"==", "=="}, {"!=", "!="},      {"<=", "<="},      {">=", ">="},     {"&&", "and"},    {"||", "or"}, {"<<", "<<"},
     {">>", ">>"}, {"->", "implies"}, {"=>", "implies"}, {"→", "implies"}, {"⇒", "implies"}, {"<>", "!="}, {":=", "="},
     {"←", "="},   {"+=", "+="},      {"-=", "-="},      {"*=", "*="},     {"/=", "/="},     {"%=", "%="}, {"..", ".."},
     {"≦", "<="},  {"≤", "<="},       {"≧", ">="},       {"≥", ">="},      {"≠", "!="},      {"∧", "and"}, {"∨", "or"},
     {"¬", "!"},   {"×", "*"},        {"÷", "/"},        {"−", "-"},       {"–", "-"},       {"、", ","}});

constexpr auto keywords = std::to_array<Spelling>({{"and", "and"},
                                                   {"or", "or"},
                                                   {"not", "not"},
                                                   {"implies", "implies"},
                                                   {"mod", "%"},
                                                   {"かつ", "and"},
                                                   {"または", "or"}});

constexpr auto quotes = std::to_array<Spelling>({{"\"", "\""}, {"'", "'"}, {"「", "」"}, {"“", "”"}});

std::size_t plain_word_length(std::string_view text) {
  std::size_t end = 0;
  while (const std::size_t length = word_character_length(text.substr(end))) end += length;
  return end;
}

bool is_number(std::string_view word) {
  const bool is_hexadecimal = word.size() > 2 && word.starts_with("0x");
  return word.find_first_not_of(is_hexadecimal ? "0123456789abcdefABCDEF" : "0123456789", is_hexadecimal ? 2 : 0) ==
         std::string_view::npos;
}

Token word_token(std::string_view word) {
  const auto* keyword = std::ranges::find(keywords, word.size() <= 9 ? lower_ascii(word) : "", &Spelling::first);
  if (keyword != keywords.end()) return {Token::Kind::symbol, std::string(keyword->second)};
  return {is_number(word) ? Token::Kind::number : Token::Kind::word, std::string(word)};
}

}  // namespace

void Lexer::learn(const std::string& name) {
  const bool could_be_code =
      name.find_first_not_of("0123456789 .+-*/%()") == std::string::npos || contains_any(name, {"=", "<", ">"});
  if (could_be_code || plain_word_length(name) == name.size() || (plain_word_length(name) == 0 && name.size() < 3))
    return;
  odd_names_.insert(name);
  odd_lengths_.insert(name.size());
}

std::size_t Lexer::word_length(std::string_view text) const {
  for (const std::size_t length : odd_lengths_) {
    if (length <= text.size() && odd_names_.contains(std::string(text.substr(0, length))) &&
        word_character_length(text.substr(length)) == 0) {
      return length;
    }
  }
  return plain_word_length(text);
}

std::vector<Token> Lexer::tokens(std::string_view text) const {
  const std::string_view whole = text;
  std::vector<Token> result;
  while (!(text = trim(text)).empty()) {
    const auto starts = [&](const Spelling& spelling) { return text.starts_with(spelling.first); };
    std::size_t length = word_length(text);
    if (length > 0) {
      result.push_back(word_token(text.substr(0, length)));
    } else if (const auto* symbol = std::ranges::find_if(symbols, starts); symbol != symbols.end()) {
      length = symbol->first.size();
      result.push_back({Token::Kind::symbol, std::string(symbol->second)});
    } else if (const auto* quote = std::ranges::find_if(quotes, starts);
               quote != quotes.end() && contains(text.substr(quote->first.size()), quote->second)) {
      const std::size_t close = text.find(quote->second, quote->first.size());
      result.push_back(
          {Token::Kind::quoted, std::string(text.substr(quote->first.size(), close - quote->first.size()))});
      length = close + quote->second.size();
    } else {
      length = first_character_length(text);
      result.push_back({Token::Kind::symbol, std::string(text.substr(0, length))});
    }
    result.back().offset = text.data() - whole.data();
    text.remove_prefix(length);
  }
  result.emplace_back().offset = whole.size();
  return result;
}

}  // namespace hanrei::tables

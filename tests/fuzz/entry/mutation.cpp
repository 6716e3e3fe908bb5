#include "fuzz/entry/mutation.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <vector>

namespace hanrei::fuzzing {
namespace {

enum class Sort : std::uint8_t { name, number, space, sign };

constexpr std::array edge_numbers{"0",          "1",           "-1",         "255",        "256",
                                  "65536",      "2147483647",  "2147483648", "4294967296", "9223372036854775807",
                                  "1000000000", "-2147483648", "1e400",      "64",         "18446744073709551616"};

Sort sort_of(unsigned char byte) {
  if (std::isdigit(byte) != 0) return Sort::number;
  if (std::isalpha(byte) != 0 || byte == '_' || byte > 127) return Sort::name;
  return std::isspace(byte) != 0 ? Sort::space : Sort::sign;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  constexpr std::string_view alone = "()[]{},;\"'";
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const Sort sort = sort_of(text[0]);
    const auto goes_on = [&](char next) {
      return (sort_of(next) == sort || (sort == Sort::name && sort_of(next) == Sort::number)) &&
             alone.find(next) == std::string_view::npos && alone.find(text[0]) == std::string_view::npos;
    };
    tokens.emplace_back(text.begin(), std::find_if_not(text.begin() + 1, text.end(), goes_on));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

class TokenEditor {
 public:
  TokenEditor(std::string_view text, unsigned seed) : text_(text), tokens_(tokens_of(text)), random_(seed) {}

  std::string edited() {
    switch (random_() % 10) {
      case 0: return replaced(any(Sort::number), edge_numbers.at(random_() % edge_numbers.size()));
      case 1: return replaced(any(Sort::sign), any(Sort::sign));
      case 2: return replaced(phrase(), "");
      case 3: return replaced(any(random_() % 2 == 0 ? Sort::name : Sort::number), phrase());
      case 4: return replaced(line(), "");
      case 5: return replaced(line().substr(0, 0), line());
      case 6: return replaced(bracketed(), bracketed());
      case 7: return replaced(any(Sort::number), any(Sort::name));
      default: return replaced(any(Sort::name), any(Sort::name));
    }
  }

 private:
  std::string_view any() { return tokens_[random_() % tokens_.size()]; }

  std::string_view any(Sort sort) {
    std::string_view token = any();
    for (int tries = 0; tries < 50 && sort_of(token[0]) != sort; ++tries) token = any();
    return token;
  }

  std::string_view phrase() {
    const std::size_t first = random_() % tokens_.size();
    return {tokens_[first].begin(), tokens_[std::min(first + (random_() % 8), tokens_.size() - 1)].end()};
  }

  std::string_view line() {
    const std::string_view rest = text_.substr(text_.rfind('\n', random_() % text_.size()) + 1);
    return rest.substr(0, rest.find('\n') + 1);
  }

  std::string_view bracketed() {
    const std::size_t start = text_.find_first_of("([{", random_() % text_.size());
    int depth = 0;
    for (std::size_t at = start; (at = text_.find_first_of("()[]{}", at)) != std::string_view::npos; ++at) {
      depth += std::string_view("([{").find(text_[at]) != std::string_view::npos ? 1 : -1;
      if (depth == 0) return text_.substr(start, at + 1 - start);
    }
    return phrase();
  }

  [[nodiscard]] std::string replaced(std::string_view part, std::string_view by) const {
    return std::string(text_).replace(part.data() - text_.data(), part.size(), by);
  }

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::minstd_rand random_;
};

}  // namespace

std::string with_tokens_changed(std::string_view text, unsigned seed) { return TokenEditor(text, seed).edited(); }

std::string with_byte_changed(std::string_view bytes, unsigned seed) {
  std::minstd_rand random(seed);
  std::string mutant(bytes);
  char& byte = mutant[random() % mutant.size()];
  const std::array<std::size_t, 4> choices{random(), byte + std::size_t{1}, byte - std::size_t{1}, random() % 32};
  byte = static_cast<char>(choices.at(random() % choices.size()));
  return mutant;
}

}  // namespace hanrei::fuzzing

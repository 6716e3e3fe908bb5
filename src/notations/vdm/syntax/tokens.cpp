#include "notations/vdm/syntax/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>

#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::vdm {
namespace {

using WordSet = std::unordered_set<std::string_view>;

WordSet word_set(std::string_view words) {
  const auto list = split(words, ' ');
  return {list.begin(), list.end()};
}

// Words that mean something in one place only, such as `eq`, `yet` and `pure`, are left to the parser.
bool is_reserved(std::string_view word, const Spec& spec) {
  static const WordSet always = word_set(
      "abs all always and atomic be bool by card cases char comp compose conc dcl def dinter div do dom dunion elems "
      "else elseif end error errs exists exists1 exit ext false floor for forall functions hd if in inds inmap int "
      "inter inv inverse iota is lambda len let map measure merge mod mu munion nat nat1 nil not of operations or "
      "others post power pre psubset rat rd real rem return reverse rng seq seq1 set skip st subset then tixe tl to "
      "token traces trap true types undefined union values while with wr");
  static const WordSet of_classes = word_set(
      "class instance isofbaseclass isofclass mutex new per private protected public samebaseclass sameclass self "
      "start startlist static sync thread threadid");
  static const WordSet of_modules = word_set("definitions exports from imports init module renamed state struct");
  return always.contains(word) || (spec.has_classes ? of_classes : of_modules).contains(word) ||
         (spec.release == Release::vdm10 &&
          (word == "set1" || (spec.has_classes && is_one_of(word, {"stop", "stoplist"}))));
}

bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }

class Lexer {
 public:
  Lexer(std::string_view code, int file, const Spec& spec, Diagnostics& faults)
      : code_(code), position_{file, 1, 1}, spec_(spec), faults_(faults) {}

  Token next() {
    skip_gap();
    Token token{.position = position_, .begin = static_cast<int>(at_)};
    if (at_ == code_.size()) return token;
    std::size_t end = at_;
    token.kind = scan(end);
    token.text = code_.substr(at_, end - at_);
    move_to(end);
    return token;
  }

 private:
  [[nodiscard]] char byte(std::size_t i) const { return i < code_.size() ? code_[i] : '\0'; }

  [[nodiscard]] bool is_letter(std::size_t i) const {
    if (static_cast<unsigned char>(byte(i)) < 0x80) return is_ascii_letter(byte(i)) || byte(i) == '$';
    return space_length(code_.substr(i)) == 0 && !code_.substr(i).starts_with(replacement_character);
  }

  [[nodiscard]] std::size_t word_end(std::size_t i) const {
    while (is_letter(i) || is_digit(byte(i)) || byte(i) == '_' || byte(i) == '\'') ++i;
    return i;
  }

  void move_to(std::size_t end) {
    move_past(code_.substr(at_, end - at_), position_.line, position_.column);
    at_ = end;
  }

  TokenKind fault(const std::string& message, const std::string& way_out = {}) {
    if (faults_.empty() || faults_.back().place.line != position_.line)
      faults_.push_back(InputError(spec_.place(position_), message, way_out).faults().front());
    return TokenKind::fault;
  }

  TokenKind wrong_encoding() { return fault(not_in_encoding, name_the_encoding); }

  void skip_gap() {
    while (true) {
      if (const std::size_t length = space_length(code_.substr(at_)); length > 0) {
        move_to(at_ + length);
      } else if (byte(at_) == '-' && byte(at_ + 1) == '-') {
        move_to(std::min(code_.find('\n', at_), code_.size()));
      } else if (byte(at_) == '/' && byte(at_ + 1) == '*') {
        const std::size_t close = code_.find("*/", at_ + 2);
        if (close == std::string_view::npos) fault("this comment is never closed; end it with */");
        move_to(close == std::string_view::npos ? code_.size() : close + 2);
      } else {
        return;
      }
    }
  }

  TokenKind scan(std::size_t& end) {
    const char first = byte(at_);
    if (is_letter(at_)) {
      end = word_end(at_);
      if (byte(end) == '`' && (is_letter(end + 1) || byte(end + 1) == '(')) end = word_end(end + 1);
      return is_reserved(code_.substr(at_, end - at_), spec_) ? TokenKind::symbol : TokenKind::name;
    }
    if (is_digit(first)) return scan_number(end);
    if (first == '"') return scan_string(end);
    if (first == '\'') return scan_character(end);
    if (first == '<' && is_letter(at_ + 1) && byte(word_end(at_ + 1)) == '>') {
      end = word_end(at_ + 1) + 1;
      return TokenKind::quote;
    }
    return scan_symbol(end);
  }

  TokenKind scan_symbol(std::size_t& end) {
    static constexpr std::array<std::string_view, 23> long_symbols{"<=>", "==>", "|->", "<-:", ":->", "...", "->", "+>",
                                                                   "=>",  "==",  "<=",  ">=",  "<>",  ":=",  "::", ":-",
                                                                   "<:",  ":>",  "++",  "**",  "||",  ".#",  "!="};
    const std::string_view rest = code_.substr(at_);
    for (const std::string_view symbol : long_symbols) {
      if (rest.front() != symbol.front() || !rest.starts_with(symbol)) continue;
      end = at_ + symbol.size();
      return symbol == "!=" ? fault("VDM has no '!='; write <>") : TokenKind::symbol;
    }
    end = at_ + first_character_length(rest);
    if (contains("()[]{},;:.=<>+-*/\\^&|@#~?", rest.substr(0, 1))) return TokenKind::symbol;
    const auto [message, way_out] = stray_character(rest, "VDM");
    return fault(message, way_out);
  }

  TokenKind scan_number(std::size_t& end) const {
    if (byte(end) == '0' && (byte(end + 1) == 'x' || byte(end + 1) == 'X') && is_hex_digit(byte(end + 2))) {
      for (end += 2; is_hex_digit(byte(end));) ++end;
      return TokenKind::integer;
    }
    const auto pass_digits = [&] {
      while (is_digit(byte(end))) ++end;
    };
    pass_digits();
    const std::size_t whole = end;
    if (byte(end) == '.' && is_digit(byte(end + 1))) {
      ++end;
      pass_digits();
    }
    const std::size_t sign = byte(end + 1) == '+' || byte(end + 1) == '-' ? 1 : 0;
    if ((byte(end) == 'e' || byte(end) == 'E') && is_digit(byte(end + 1 + sign))) {
      end += 1 + sign;
      pass_digits();
    }
    return end == whole ? TokenKind::integer : TokenKind::real;
  }

  TokenKind scan_string(std::size_t& end) {
    for (++end; end < code_.size() && code_[end] != '"';) end += code_[end] == '\\' ? 2 : 1;
    if (end >= code_.size()) {
      end = std::min(code_.find('\n', at_), code_.size());
      return fault("this string is never closed; end it with \"");
    }
    ++end;
    return contains(code_.substr(at_, end - at_), replacement_character) ? wrong_encoding() : TokenKind::string;
  }

  TokenKind scan_character(std::size_t& end) {
    constexpr std::size_t longest = 9;
    const std::string_view rest = code_.substr(at_, longest);
    const std::size_t close = rest.find('\'', byte(at_ + 1) == '\\' ? 3 : 2);
    end = at_ + (close == std::string_view::npos ? 1 : close + 1);
    if (close != std::string_view::npos && code_points(unescaped(rest.substr(0, close + 1))).size() == 1)
      return TokenKind::character;
    return fault("single quotes hold one character; write a string between double quotes");
  }

  std::string_view code_;
  std::size_t at_ = 0;
  Position position_;
  const Spec& spec_;
  Diagnostics& faults_;
};

std::string_view first_word(std::string_view code) {
  Spec nameless;
  nameless.files.emplace_back();
  Diagnostics ignored;
  return Lexer(code, 0, nameless, ignored).next().text;
}

// Appends the character of the escape that `text` starts with, after its backslash, and says how long it was.
std::size_t append_escape(std::string_view text, std::string& result) {
  const auto numbered = [&](std::size_t skipped, std::size_t digits, int base) -> std::size_t {
    const std::string_view number = text.substr(skipped, digits);
    std::uint32_t code = 0;
    const char* const end = std::to_address(number.end());
    if (number.size() != digits || std::from_chars(std::to_address(number.begin()), end, code, base).ptr != end)
      return 0;
    result += to_utf8(code);
    return skipped + digits;
  };
  const char first = text.front();
  const std::size_t length =
      first == 'x' ? numbered(1, 2, 16) : (first == 'u' ? numbered(1, 4, 16) : numbered(0, 3, 8));
  if (length > 0) return length;
  if (first == 'c' && text.size() > 1) {
    result += static_cast<char>(static_cast<unsigned char>(text[1]) & 0x1FU);
    return 2;
  }
  const std::size_t known = std::string_view("nrtfea").find(first);
  result += known == std::string_view::npos ? first : "\n\r\t\f\x1b\a"[known];
  return 1;
}

}  // namespace

std::string without_latex(std::string_view text) {
  constexpr std::string_view open = "\\begin{vdm_al}";
  constexpr std::string_view close = "\\end{vdm_al}";
  std::string code(text);
  const std::string_view first = first_word(text);
  if (!contains(text, "{vdm_al}") && first != "\\" && first != "%") return code;
  bool inside = is_one_of(first, {"class", "module", "types", "values", "functions", "operations", "state"});
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view words = trim(line);
    std::size_t hidden = !inside || words.starts_with('%') ? line.size() : 0;
    if (words.starts_with(open)) {
      inside = true;
      hidden = line.find(open) + open.size();
    } else if (words.starts_with(close) || words.starts_with("\\section") || words.starts_with("\\subsection")) {
      inside = false;
      hidden = line.size();
    }
    const auto start = code.begin() + (line.begin() - text.begin());
    std::fill_n(start, hidden, ' ');
    if (inside && words.ends_with(close) && !contains(line, "--")) {
      inside = false;
      std::fill_n(start + static_cast<std::ptrdiff_t>(line.rfind(close)), close.size(), ' ');
    }
  }
  return code;
}

bool starts_with_class(std::string_view code) { return is_one_of(first_word(code), {"class", "system"}); }

std::vector<Token> tokenize(std::string_view code, int file, const Spec& spec, Diagnostics& faults) {
  Lexer lexer(code, file, spec, faults);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != TokenKind::end) tokens.push_back(lexer.next());
  return tokens;
}

std::string unescaped(std::string_view literal) {
  const std::string_view text = literal.substr(1, literal.size() - 2);
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      i += append_escape(text.substr(i + 1), result);
    } else {
      result += text[i];
    }
  }
  return result;
}

std::string comment_text(std::string_view gap) {
  std::string text;
  if (trim(gap).empty()) return text;
  for (std::string_view line : split(gap, '\n')) {
    line = trim(line);
    remove_suffix(line, {"*/"});
    line.remove_prefix(std::min(line.find_first_not_of("-/*"), line.size()));
    line = trim(line);
    if (!line.empty()) text.append(text.empty() ? "" : "\n").append(line);
  }
  return text;
}

}  // namespace hanrei::vdm

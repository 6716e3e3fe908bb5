#include "bridges/extraction/contracts/source_outline.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

bool is_word_character(char c) {
  return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '$' || static_cast<std::uint8_t>(c) >= 0x80;
}

std::size_t length_up_to(std::string_view text, std::size_t from, std::string_view end, bool has_escapes) {
  while (from < text.size() && !text.substr(from).starts_with(end)) from += has_escapes && text[from] == '\\' ? 2 : 1;
  return std::min(from + end.size(), text.size());
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return length_up_to(text, 2, "\n", false);
  if (text.starts_with("/*")) return length_up_to(text, 2, "*/", false);
  for (const std::string_view quote : {R"(""")", "\"", "'"}) {
    if (text.starts_with(quote)) return length_up_to(text, quote.size(), quote, true);
  }
  if (is_one_of(text.substr(0, 2), {"--", "++", "->", "::", "==", "!="})) return 2;
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_character) - text.begin());
}

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {
    std::vector<std::size_t> open;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view token = rest.substr(0, token_length(rest));
      rest.remove_prefix(token.size());
      if (token[0] <= ' ' && !is_word_character(token[0])) continue;
      if (token.starts_with("//") || token.starts_with("/*")) continue;
      partners_.push_back(tokens_.size());
      if (is_one_of(token, {"(", "{", "["})) open.push_back(tokens_.size());
      if (is_one_of(token, {")", "}", "]"}) && !open.empty()) {
        std::swap(partners_.back(), partners_[open.back()]);
        open.pop_back();
      }
      tokens_.push_back(token);
    }
  }

  [[nodiscard]] SourceHead head() const {
    SourceHead head;
    for (std::size_t first = 0; is_one_of(at(first), {"package", "import", ";"});) {
      const std::size_t last = next_of({";"}, first, tokens_.size());
      std::string name;
      for (std::size_t i = first + 1; i < last; ++i) name += at(i);
      if (at(first) == "package") head.package_end = end(last);
      if (at(first) == "import" && at(first + 1) != "static") head.imports.push_back({name, begin(first), end(last)});
      first = last + 1;
    }
    return head;
  }

  [[nodiscard]] std::optional<SourceClass> find(std::string_view name) const {
    std::optional<Declaration> found;
    for (const std::string_view part : split(name.substr(name.rfind('/') + 1), '$')) {
      const auto members = found ? declarations(found->open + 1, found->last) : declarations(0, tokens_.size());
      const auto member = std::ranges::find_if(
          members, [&](const Declaration& one) { return one.keyword != none && at(one.keyword + 1) == part; });
      if (member == members.end()) return std::nullopt;
      found = *member;
    }
    return found ? std::optional(class_at(*found)) : std::nullopt;
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;

  // Positions among the tokens.
  struct Declaration {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t keyword = none;  // of a type
    std::size_t parameters = none;
    std::size_t open = none;
  };

  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i] : ""; }
  [[nodiscard]] std::size_t begin(std::size_t i) const {
    return i < tokens_.size() ? tokens_[i].data() - text_.data() : text_.size();
  }
  [[nodiscard]] std::size_t end(std::size_t i) const { return begin(i) + at(i).size(); }
  [[nodiscard]] bool is_word(std::size_t i) const { return !at(i).empty() && is_word_character(at(i)[0]); }
  [[nodiscard]] std::string written(std::size_t first, std::size_t past) const {
    return first < past ? single_line(text_.substr(begin(first), end(past - 1) - begin(first))) : "";
  }
  // Past a token, a bracket with its content, or an annotation.
  [[nodiscard]] std::size_t after(std::size_t i) const {
    if (i >= tokens_.size()) return i + 1;
    if (at(i) != "@" || at(i + 1) == "interface") return std::max(i, partners_[i]) + 1;
    for (i += 2; at(i) == ".";) i += 2;
    return at(i) == "(" ? after(i) : i;
  }
  [[nodiscard]] std::size_t next_of(Words words, std::size_t from, std::size_t past) const {
    while (from < past && !is_one_of(at(from), words)) from = after(from);
    return std::min(from, past);
  }
  [[nodiscard]] bool declares_type(std::size_t i) const {
    if (at(i) == "record") return is_word(i + 1) && is_one_of(at(i + 2), {"(", "<"});
    return is_one_of(at(i), {"class", "enum", "interface"}) && at(i - 1) != ".";
  }

  [[nodiscard]] std::vector<Declaration> declarations(std::size_t from, std::size_t past) const {
    std::vector<Declaration> all;
    for (; from < past; from = all.back().last + 1) {
      Declaration& one = all.emplace_back(Declaration{from});
      std::size_t i = from;
      for (; i < past && !is_one_of(at(i), {";", "=", "{"}); i = after(i)) {
        if (one.keyword == none && declares_type(i)) one.keyword = i;
        if (one.parameters == none && at(i) == "(") one.parameters = i;
      }
      if (at(i) == "{") one.open = i;
      one.last = at(i) == "{" ? partners_[i] : next_of({";"}, i, past);
    }
    return all;
  }

  // The tokens of each, from its type to past its name.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> parameters_at(std::size_t open) const {
    std::vector<std::pair<std::size_t, std::size_t>> all;
    for (std::size_t i = open + 1; i < partners_[open]; ++i) {
      while (is_one_of(at(i), {"@", "final"})) i = after(i);
      const std::size_t first = i;
      for (int depth = 0; i < partners_[open] && (depth > 0 || at(i) != ","); i = after(i))
        depth += at(i) == "<" ? 1 : at(i) == ">" ? -1 : 0;
      if (at(i - 1) != "this") all.emplace_back(first, i);
    }
    return all;
  }

  [[nodiscard]] std::string type_name_at(std::size_t first) const {
    while (at(first + 1) == "." && is_word(first + 2)) first += 2;
    return std::string(at(first));
  }

  [[nodiscard]] SourceClass class_at(const Declaration& whole) const {
    SourceClass type{begin(whole.first), begin(whole.open), begin(whole.last)};
    type.is_record = at(whole.keyword) == "record";
    type.is_generic = at(whole.keyword + 2) == "<";
    if (type.is_record) {
      for (const auto& [first, past] : parameters_at(whole.parameters))
        type.components.emplace_back(written(first, past - 1), at(past - 1));
    }
    for (const Declaration& member : declarations(whole.open + 1, whole.last)) {
      if (member.keyword != none) continue;
      if (member.open == none && member.parameters == none && type.methods.empty()) type.fields_end = end(member.last);
      const bool is_compact =
          type.is_record && member.parameters == none && at(member.open - 1) == at(whole.keyword + 1);
      if (member.open != none && (member.parameters != none || is_compact)) type.methods.push_back(method_at(member));
    }
    return type;
  }

  [[nodiscard]] SourceMethod method_at(const Declaration& member) const {
    SourceMethod method{.begin = begin(member.first), .open = begin(member.open), .close = begin(member.last)};
    method.is_compact = member.parameters == none;
    const std::size_t name = (method.is_compact ? member.open : member.parameters) - 1;
    method.name = at(name);
    std::size_t i = member.first;
    for (int depth = 0; i < name; i = after(i)) {
      if (depth == 0 && !is_one_of(at(i), {"@", "<", "public", "protected", "private", "static", "final",
                                           "synchronized", "strictfp", "default"}))
        break;
      depth += at(i) == "<" ? 1 : at(i) == ">" ? -1 : 0;
      method.is_private |= at(i) == "private";
      method.is_static |= at(i) == "static";
    }
    method.result = written(i, name);
    if (!method.is_compact) {
      for (const auto& [first, past] : parameters_at(member.parameters))
        method.parameters.push_back(type_name_at(first));
    }
    const bool delegates = is_one_of(at(member.open + 1), {"this", "super"}) && at(member.open + 2) == "(";
    method.start = end(delegates ? next_of({";"}, member.open + 1, member.last) : member.open);
    find_returns(member, method);
    return method;
  }

  // Whether a brace opens an anonymous class.
  [[nodiscard]] bool follows_creation(std::size_t brace) const {
    return at(brace - 1) == ")" &&
           !is_one_of(at(partners_[brace - 1] - 1), {"if", "for", "while", "switch", "try", "catch", "synchronized"});
  }

  void find_returns(const Declaration& member, SourceMethod& method) const {
    bool is_in_label = false;
    for (std::size_t i = member.open + 1; i < member.last; ++i) {
      const std::string_view token = at(i);
      method.has_try |= token == "try";
      if (declares_type(i)) {
        i = after(next_of({"{"}, i, member.last)) - 1;
      } else if (token == "{" && follows_creation(i)) {
        i = after(i) - 1;
      } else if (token == "->" && !is_in_label && at(i + 1) == "{") {
        i = after(i + 1) - 1;
      } else if (token == "return") {
        const std::size_t last = next_of({";"}, i, member.last);
        method.returns.push_back({begin(i), end(last), is_one_of(at(i - 1), {";", "{", "}"}), may_act(i + 1, last)});
      }
      is_in_label = is_one_of(token, {"case", "default"}) || (is_in_label && !is_one_of(token, {"->", ":"}));
    }
  }

  [[nodiscard]] bool may_act(std::size_t first, std::size_t past) const {
    for (std::size_t i = first; i < past; ++i) {
      if (is_one_of(at(i), {"=", "++", "--", "new"}) || (at(i) == "(" && i > first && is_word(i - 1))) return true;
    }
    return false;
  }

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::vector<std::size_t> partners_;  // of a bracket; any other token is its own
};

}  // namespace

SourceHead head_of(std::string_view text) { return Tokens(text).head(); }

std::optional<SourceClass> find_source_class(std::string_view text, std::string_view name) {
  return Tokens(text).find(name);
}

}  // namespace hanrei::contracts

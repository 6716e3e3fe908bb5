#include "notations/tables/layout/marks.hpp"

#include <fmt/format.h>

#include <vector>

#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr std::size_t longest_mark = 120;

// "× (cannot happen)", "×1", "TBD: ask"
std::string_view without_remark(std::string_view text) {
  std::string_view rest = text;
  if (contains_any(text, {"->", "→", "=", ";", "\n"}) ||
      !remove_prefix(rest, {"×", "✕", "✖", "未定", "TBD", "N/A", "/", "―", "—"}))
    return text;
  const std::string_view mark = trim(text.substr(0, text.size() - rest.size()));
  const bool is_cross = is_one_of(mark, {"×", "✕", "✖"});
  const bool has_remark = rest.starts_with('(') || rest.starts_with(':') || parse_integer(rest) ||
                          (is_cross && text.substr(mark.size()).starts_with(' '));
  return has_remark ? mark : text;
}

// Without brackets or a pointer to a footnote, and with one spelling for all dashes and one for all crosses.
std::string canonical(std::string_view text) {
  if (const std::size_t note = std::min(text.find("(※"), text.find("※")); note > 0) text = trim(text.substr(0, note));
  if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) text = trim(text.substr(1, text.size() - 2));
  for (const auto& [open, close] : {std::pair{"「", "」"}, {"\"", "\""}, {"'", "'"}}) {
    if (text.size() > 2 && remove_prefix(text, {open})) remove_suffix(text, {close});
  }
  std::string mark = lower_ascii(without_remark(text));
  if (std::string_view rest = mark; is_dash(mark) || (remove_prefix(rest, {"—", "―"}) && rest.size() == 1)) return "-";
  if (is_one_of(mark, {"x", "✕", "✖", "✗", "✘", "╳", "☓", "❌", "⨯"})) return "×";
  if (is_one_of(mark, {"blank", "empty", "blank cell", "空欄", "空白", "空セル"})) return "";
  for (const std::string_view coded : {"ign-", "ch-"}) {
    if (mark.starts_with(coded) && !contains(mark, " ")) return std::string(coded.substr(0, coded.size() - 1));
  }
  return mark;
}

bool could_be_mark(std::string_view text) {
  const std::string mark = canonical(text);
  const bool is_sign = mark.size() == first_character_length(mark) && (word_character_length(mark) == 0 || mark == "0");
  return !text.empty() && (mark.empty() || usual_mark(text) || is_sign);
}

std::optional<Outcome> explained_as(std::string_view explanation) {
  const std::string text = lower_ascii(explanation);
  if (contains_any(text,
                   {"cannot happen", "can't happen", "cannot occur", "never happen", "impossible",   "illegal",
                    "forbidden",     "not allowed",  "prohibited",   "起こらない",   "起こりえない", "起こり得ない",
                    "起きない",      "ありえない",   "あり得ない",   "有り得ない",   "発生しない",   "発生しえない",
                    "発生し得ない",  "不可",         "禁止",         "不正",         "must not",     "not be ignored",
                    "not expected",  "unexpected",   "invalid",      "error",        "できない",     "エラー",
                    "異常"})) {
    return Outcome::impossible;
  }
  if (contains_any(text, {"ignore",        "nothing",    "no-op",    "discard",  "no action",  "no change",
                          "no transition", "no effect",  "stay",     "無視",     "何もしない", "なにもしない",
                          "遷移しない",    "遷移なし",   "変化なし", "処理なし", "処理しない", "動作しない",
                          "反応しない",    "変化しない", "維持",     "破棄",     "のまま"})) {
    return Outcome::ignore;
  }
  if (contains_any(text, {"defer", "postpone", "保留", "遅延"})) return Outcome::defer;
  return std::nullopt;
}

}  // namespace

std::string_view describe(Outcome outcome) {
  switch (outcome) {
    case Outcome::step: return "a step";
    case Outcome::ignore: return "ignore";
    case Outcome::impossible: return "cannot happen";
    case Outcome::defer: return "defer";
    case Outcome::undecided: break;
  }
  return "not decided";
}

std::optional<Outcome> usual_mark(std::string_view text) {
  if (text.size() > longest_mark) return std::nullopt;
  const std::string mark = canonical(text);
  if (is_one_of(mark, {"/", "-", "\\", "ign", "ignore", "ignored", "nop", "no-op", "do nothing", "なにもしない",
                       "何もしない", "無視", "無視する", "無効", "遷移なし", "変化なし", "処理なし"})) {
    return Outcome::ignore;
  }
  if (is_one_of(mark, {"×", "n/a", "n.a.", "ch", "impossible", "cannot happen", "can't happen", "illegal",
                       "assert(false)", "assert(0)", "不可", "禁止", "ありえない", "あり得ない", "起こりえない",
                       "起こり得ない", "発生しない"})) {
    return Outcome::impossible;
  }
  if (is_one_of(mark, {"defer", "deferred", "保留"})) return Outcome::defer;
  if (is_one_of(mark, {"tbd", "todo", "?", "未定", "未定義", "要検討"})) return Outcome::undecided;
  return std::nullopt;
}

bool Marks::learn(std::string_view mark, const std::string& explanation) {
  const auto meaning = could_be_mark(mark) ? explained_as(explanation) : std::nullopt;
  if (meaning) legend_[canonical(mark)] = *meaning;
  return meaning.has_value();
}

bool Marks::learn(std::string_view line, bool in_legend) {
  constexpr std::size_t longest_legend = 1000;
  if (line.size() > longest_legend) return false;
  remove_prefix(line, {"※", "* ", "・", "注:", "Note:"});
  in_legend |= remove_prefix(line, {"凡例:", "凡例", "Legend:", "legend:"});
  if (line.starts_with("- ") && !in_legend && !contains_any(line.substr(0, 5), {":", "=", "..."}))
    line.remove_prefix(2);  // a bullet
  std::string spaced(line);
  for (const char* link : {"...", " means ", " is ", ":", "=", "は"}) spaced = replace_all(spaced, link, " = ");
  for (const char* separator : {"、", ", ", "; ", "。"}) spaced = replace_all(spaced, separator, " ");
  spaced = single_line(spaced);
  const auto words = split(spaced, ' ');
  const auto starts_entry = [&](std::size_t i) {
    const bool is_linked = i + 1 < words.size() && words[i + 1] == "=";
    return could_be_mark(words[i]) &&
           (is_linked || (in_legend && is_one_of(canonical(words[i]), {"-", "/", "×", "n/a", ""})));
  };
  bool learnt = false;
  for (std::size_t i = 0; i < words.size();) {
    const std::size_t mark = i++;
    if (!starts_entry(mark)) continue;
    std::string explanation;
    for (; i < words.size() && (words[i] == "=" || !starts_entry(i)); ++i)
      explanation += words[i] == "=" ? "" : std::string(words[i]) + " ";
    if (learn(words[mark], explanation)) {
      learnt = true;
    } else if (in_legend && is_dash(words[mark])) {
      leave_unclear(trim(explanation));
    }
  }
  return learnt;
}

std::optional<Outcome> Marks::meaning(std::string_view text) const {
  if (text.size() > longest_mark) return std::nullopt;
  const std::string mark = canonical(text);
  if (mark.empty() != text.empty()) return std::nullopt;
  if (const auto entry = legend_.find(mark); entry != legend_.end()) return entry->second;
  // Some write 0 for "no transition". A state numbered 0 is tried before any mark.
  return text == "0" ? Outcome::ignore : usual_mark(text);
}

std::optional<Outcome> Marks::read(std::string_view text, const Place& place) {
  if (!unclear_dash_.empty() && is_dash(text) && !legend_.contains("-")) {
    throw InputError(place,
                     fmt::format("the legend explains {} as {}, which is not understood", quoted_text(text),
                                 quoted_text(unclear_dash_)),
                     "say 'ignore' or 'cannot happen' there (無視, 起こりえない)");
  }
  const auto outcome = meaning(text);
  if (outcome) met_.try_emplace(std::string(text), *outcome);
  return outcome;
}

std::string Marks::summary() const {
  std::vector<std::string> parts;
  parts.reserve(met_.size());
  for (const auto& [mark, outcome] : met_) {
    parts.push_back(fmt::format("{} = {}{}", mark.empty() ? "blank" : quoted_text(mark), describe(outcome),
                                legend_.contains(canonical(mark)) ? " (by the legend)" : ""));
  }
  return listed(parts);
}

}  // namespace hanrei::tables

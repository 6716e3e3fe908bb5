#include "notations/tables/layout/marks.hpp"

#include <fmt/format.h>

#include <vector>

#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr std::size_t longest_mark = 40;

// Without brackets or a pointer to a footnote, and with one spelling for all dashes and one for all crosses.
std::string canonical(std::string_view text) {
  if (const std::size_t note = text.find("※"); note > 0) text = trim(text.substr(0, note));
  if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) text = trim(text.substr(1, text.size() - 2));
  std::string mark = lower_ascii(text);
  if (std::string_view rest = mark; is_dash(mark) || (remove_prefix(rest, {"—", "―"}) && rest.size() == 1)) return "-";
  if (is_one_of(mark, {"x", "✕", "✖", "✗", "✘", "╳", "☓", "❌", "⨯"})) return "×";
  if (is_one_of(mark, {"blank", "empty", "blank cell", "空欄", "空白", "空セル"})) return "";
  for (const std::string_view coded : {"ign-", "ch-"}) {
    if (mark.starts_with(coded) && !contains(mark, " ")) return std::string(coded.substr(0, coded.size() - 1));
  }
  return mark;
}

std::optional<Outcome> explained_as(std::string_view explanation) {
  const std::string text = lower_ascii(explanation);
  if (contains_any(text,
                   {"cannot happen", "can't happen", "cannot occur", "never happen", "impossible",   "illegal",
                    "forbidden",     "not allowed",  "prohibited",   "起こらない",   "起こりえない", "起こり得ない",
                    "起きない",      "ありえない",   "あり得ない",   "有り得ない",   "発生しない",   "発生しえない",
                    "発生し得ない",  "不可",         "禁止",         "不正"})) {
    return Outcome::impossible;
  }
  if (contains_any(text,
                   {"ignore", "do nothing", "no action", "no change", "no transition", "no effect", "stay", "無視",
                    "何もしない", "なにもしない", "遷移しない", "遷移なし", "変化なし", "処理なし", "のまま"})) {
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
  if (is_one_of(mark, {"×", "n/a", "n.a.", "ch", "impossible", "cannot happen", "can't happen", "illegal", "不可",
                       "禁止", "ありえない", "あり得ない", "起こりえない", "起こり得ない", "発生しない"})) {
    return Outcome::impossible;
  }
  if (is_one_of(mark, {"defer", "deferred", "保留"})) return Outcome::defer;
  if (is_one_of(mark, {"tbd", "todo", "?", "未定", "未定義", "要検討"})) return Outcome::undecided;
  return std::nullopt;
}

bool Marks::learn(std::string_view mark, std::string_view explanation) {
  for (const auto& [open, close] : {std::pair{"「", "」"}, {"\"", "\""}, {"'", "'"}}) {
    if (remove_prefix(mark, {open})) remove_suffix(mark, {close});
  }
  const std::string key = canonical(mark);
  const bool could_be_mark = key.empty() || usual_mark(mark) || code_points(key).size() <= 2;
  const auto meaning = explained_as(explanation);
  if (mark.empty() || !could_be_mark || !meaning) return false;
  legend_[key] = *meaning;
  return true;
}

bool Marks::learn(std::string_view line) {
  constexpr std::size_t longest_legend = 1000;
  if (line.size() > longest_legend) return false;
  std::string items(line);
  for (const char* separator : {"、", ", ", "; ", "。", ". "}) items = replace_all(items, separator, "\n");
  bool learnt = false;
  for (std::string_view item : split(items, '\n')) {
    item = trim(item);
    remove_prefix(item, {"※", "* ", "・"});
    remove_prefix(item, {"凡例:", "凡例", "Legend:", "legend:", "注:", "Note:"});
    for (const std::string_view link : {":", "=", "...", " means ", " is ", "は"}) {
      const std::size_t at = item.find(link, 1);
      if (at == std::string_view::npos) continue;
      std::string_view mark = trim(item.substr(0, at));
      if (mark.size() > 2) remove_prefix(mark, {"- "});
      learnt |= learn(mark, item.substr(at + link.size()));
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

std::optional<Outcome> Marks::read(std::string_view text) {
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

#include "notations/tables/decisions/rule_words.hpp"

#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"

namespace hanrei::tables {

Band band_of(std::string_view heading) {
  constexpr std::size_t longest_heading = 60;
  if (heading.empty() || heading.size() > longest_heading) return Band::none;
  const std::string whole = key_of(heading);
  std::string_view key = whole;
  if (remove_prefix(key, {"【", "[", "<", "■", "●"})) remove_suffix(key, {"】", "]", ">"});
  remove_suffix(key, {"/rules", "/rule", "\\rules", "\\rule", "/ルール", "\\ルール", "/規則", "\\規則"});
  while (!key.empty() && is_digit(key.back())) key.remove_suffix(1);
  remove_suffix(key, {"記述部", "指定部", "部", "stubs", "stub", "s"});
  if (is_one_of(key, {"condition", "precondition", "input", "inputcondition", "cause", "when", "given", "if", "条件",
                      "入力", "入力条件", "入力値", "原因", "前提", "前提条件", "事前条件", "判定条件"}))
    return Band::condition;
  if (is_one_of(key, {"action", "event", "operation", "動作", "処理", "アクション", "操作", "イベント", "行動"}))
    return Band::action;
  if (is_one_of(key, {"result", "expected", "expectedresult", "expectedoutput", "output", "effect", "outcome", "then",
                      "postcondition", "結果", "期待結果", "期待値", "期待動作", "実行結果", "出力", "事後条件"}))
    return Band::result;
  const bool is_unread =
      heading_of(heading) == Heading::remark || is_one_of(key, {"intermediate", "annotation", "中間"});
  return is_unread ? Band::unread : Band::none;
}

RuleMark rule_mark(std::string_view entry) {
  constexpr std::size_t longest_mark = 15;
  if (entry.size() > longest_mark) return RuleMark::none;
  const std::string text = lower_ascii(entry);
  if (is_one_of(text, {"y", "yes", "t", "true", "はい", "真"})) return RuleMark::yes;
  if (is_one_of(text, {"n", "no", "f", "false", "いいえ", "偽"})) return RuleMark::no;
  if (is_one_of(text, {"x", "×", "✕", "✖", "✗", "✘", "☓", "❌"})) return RuleMark::cross;
  if (text.empty() || is_dash(text) ||
      is_one_of(text, {"_", "*", ".", "/", "any", "n/a", "don't care", "任意", "不問", "・"}))
    return RuleMark::any;
  if (is_one_of(text, {"○", "◯", "〇", "●", "◎", "✓", "✔", "☑", "✅", "レ", "√", "⭕"})) return RuleMark::tick;
  return RuleMark::none;
}

bool is_rule_name(std::string_view text) {
  const std::string lower = lower_ascii(text);
  std::string_view rest = lower;
  remove_prefix(rest,
                {"rule", "case", "test case", "test", "ルール", "規則", "ケース", "パターン", "テストケース", "no."});
  remove_prefix(rest, {"#"});
  return is_id(rest);
}

bool is_rules_title(std::string_view title) {
  const std::string key = key_of(table_name(title));
  return key.ends_with("rules") || is_one_of(key, {"rule", "decision", "decisions", "規則"}) ||
         contains_any(key, {"decisiontable", "デシジョン", "ディシジョン", "決定表", "判定表", "ルール"});
}

bool is_type_word(std::string_view text) {
  return is_one_of(lower_ascii(text), {"string", "integer", "int", "long", "double", "number", "boolean", "date",
                                       "feel", "juel", "javascript", "groovy"});
}

bool is_unary_test(std::string_view entry) {
  const bool is_range = contains(entry, "..") && (entry.starts_with('[') || entry.starts_with('('));
  return is_range || (remove_prefix(entry, {"<=", ">=", "<", ">", "≦", "≧", "≤", "≥"}) && !entry.empty() &&
                      (is_digit(entry.front()) || entry.front() == '-'));
}

}  // namespace hanrei::tables

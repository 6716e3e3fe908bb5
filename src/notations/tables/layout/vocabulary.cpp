#include "notations/tables/layout/vocabulary.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

Heading single_heading(std::string_view key) {
  remove_suffix(key, {"."});
  if (is_one_of(key, {"no", "#", "id", "nr", "index", "row", "番号", "項番", "行"})) return Heading::number;
  remove_suffix(key, {"名称", "名", "name", "id", "no", "番号"});
  if (key != "status") remove_suffix(key, {"s"});
  if (is_one_of(key, {"nextstate", "next", "to", "tostate", "target", "targetstate", "newstate", "destination",
                      "destinationstate", "次の状態", "次状態", "遷移先", "遷移先状態", "遷移先の状態", "遷移後",
                      "遷移後状態", "遷移後の状態", "後状態", "遷移"})) {
    return Heading::next_state;
  }
  if (is_one_of(key,
                {"state",        "currentstate", "current",  "presentstate", "from",         "fromstate",  "source",
                 "sourcestate",  "parentstate",  "substate", "状態",         "今の状態",     "現在の状態", "現在状態",
                 "現状態",       "前状態",       "遷移元",   "遷移元状態",   "遷移元の状態", "遷移前",     "遷移前状態",
                 "遷移前の状態", "ステート",     "親状態",   "子状態"})) {
    return Heading::state;
  }
  if (is_one_of(key, {"event", "trigger", "input", "stimulus", "stimulu", "イベント", "事象", "要因", "トリガ",
                      "トリガー", "入力", "契機"})) {
    return Heading::event;
  }
  if (is_one_of(key, {"guard", "condition", "guardcondition", "ガード", "ガード条件", "条件", "遷移条件"}))
    return Heading::guard;
  if (is_one_of(key, {"action", "effect", "output", "アクション", "動作", "処理", "処理内容", "実施内容", "動作内容",
                      "出力", "sideeffect"}))
    return Heading::action;
  if (is_one_of(key, {"note", "remark", "comment", "description", "memo", "備考", "メモ", "説明", "コメント", "注記",
                      "補足"})) {
    return Heading::remark;
  }
  return Heading::none;
}

}  // namespace

std::string key_of(std::string_view heading) {
  if (const std::size_t open = heading.find('('); open > 0 && heading.ends_with(')')) heading = heading.substr(0, open);
  std::string key = lower_ascii(heading);
  std::erase_if(key, [](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '_' || c == '-' || c == ':'; });
  for (const char* pointer : {"→", "↓"}) key = replace_all(key, pointer, "");
  return key;
}

Heading heading_of(std::string_view text) {
  constexpr std::size_t longest_heading = 60;
  if (text.size() > longest_heading) return Heading::none;
  if (const Heading heading = single_heading(key_of(text)); heading != Heading::none) return heading;
  std::string corner(text);
  for (const char* separator : {"\\", "¥", "\n", "|", "×", " "}) corner = replace_all(corner, separator, "/");
  if (!contains(corner, "/")) return Heading::none;
  bool has_state = false;
  bool has_event = false;
  for (const std::string_view part : split(corner, '/')) {
    const Heading heading = single_heading(key_of(part));
    has_state |= heading == Heading::state;
    has_event |= heading == Heading::event || heading == Heading::action;
  }
  return has_state && has_event ? Heading::both : Heading::none;
}

bool is_id(std::string_view text) {
  constexpr std::size_t longest_prefix = 3;
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!remove_prefix(text, {"状態", "イベント", "No."})) {
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(text, is_ascii_letter) - text.begin());
    if (letters > longest_prefix) return false;
    text.remove_prefix(letters);
    if (letters > 0) remove_prefix(text, {"-", "_"});
  }
  return !text.empty() && is_digit(text.front()) && text.find_first_not_of("0123456789.-") == std::string_view::npos;
}

bool is_dash(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = trim(text.substr(1, text.size() - 2));
  if (text.empty()) return false;
  while (remove_prefix(text, {"-", "―", "—", "–", "−", "‐", "ー", "─", "━"})) {
  }
  return text.empty();
}

bool is_nothing(std::string_view text) {
  return text.empty() || is_dash(text) ||
         is_one_of(lower_ascii(text), {"/", "none", "(none)", "なし", "無し", "(なし)"});
}

bool is_ditto(std::string_view text) { return is_one_of(lower_ascii(text), {"〃", "同上", "ditto"}); }

bool is_any_state(std::string_view text) {
  return is_one_of(lower_ascii(text), {"*", "any", "(any)", "any state", "all states", "全状態", "全ての状態",
                                       "すべての状態", "任意の状態", "どの状態でも"});
}

bool is_otherwise(std::string_view guard) {
  return is_one_of(lower_ascii(guard), {"else", "otherwise", "それ以外", "上記以外", "その他", "以外"});
}

bool is_legend_title(std::string_view text) {
  remove_prefix(text, {"【", "[", "<", "■", "●"});
  remove_suffix(text, {"】", "]", ">"});
  return is_one_of(key_of(text), {"legend", "凡例", "記号", "記号の意味", "記号の説明"});
}

bool is_annotation(std::string_view text) {
  const std::string start = lower_ascii(text.substr(0, 16));
  std::string_view rest = start;
  return is_legend_title(text) || remove_prefix(rest, {"※", "凡例", "注:", "注)", "(注",
                                                       "備考:", "note:", "notes:", "legend:", "source:", "//", "# "});
}

bool is_entry_label(std::string_view text) {
  return is_one_of(key_of(text), {"entry", "entry/", "(entry)", "onentry", "onenter", "entryaction", "entryactions",
                                  "startact.", "入場", "入場時", "入場動作", "入場アクション", "入場時処理", "入状",
                                  "入状動作", "入口処理", "エントリ", "エントリー"});
}

bool is_exit_label(std::string_view text) {
  return is_one_of(key_of(text),
                   {"exit", "exit/", "(exit)", "onexit", "exitaction", "exitactions", "endact.", "退場", "退場時",
                    "退場動作", "退場アクション", "退場時処理", "退状", "退状動作", "出口処理", "イグジット"});
}

bool is_start_label(std::string_view text) {
  return is_one_of(key_of(text), {"initial", "initialstate", "initialtransition", "初期状態", "初期遷移",
                                  "スタート時処理", "起動時処理", "初期化処理"});
}

std::string table_name(std::string_view title) {
  std::string_view name = trim(title);
  const std::size_t digits = name.find_first_not_of("0123456789.");
  if (digits != std::string_view::npos && digits > 0 &&
      (name[digits - 1] == '.' || name[digits] == ' ' || name[digits] == '_')) {
    name = trim(name.substr(digits + (name[digits] == '_' ? 1 : 0)));
  }
  const std::string lower = lower_ascii(name);
  std::string_view stem = lower;
  if (remove_suffix(stem,
                    {"の状態遷移表", "状態遷移表", " state transition table", " state-transition table", " state table",
                     " transition table", ".stm", "(continued)", "(cont.)", "(続き)", "(つづき)"})) {
    remove_suffix(stem, {"_", "-", ":"});
    if (!stem.empty()) name = name.substr(0, stem.size());
  }
  return std::string(name.empty() ? title : name);
}

}  // namespace hanrei::tables

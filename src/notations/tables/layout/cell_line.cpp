#include "notations/tables/layout/cell_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using TargetForm = CellLine::TargetForm;
constexpr std::size_t npos = std::string_view::npos;

const Words arrows = {"-->", "->", "=>", "→", "⇒", "➔", "➡", "⟶", "ー>", "−>", "―>", "–>", "—>", "- >"};
const Words guard_endings = {"の場合は", "の場合",   "場合は", "場合",   "ならば",
                             "なら",     "のときは", "のとき", "の時は", "の時"};
const Words moving_endings = {"に遷移する", "へ遷移する", "に遷移", "へ遷移", "に移行する",
                              "へ移行する", "に移行",     "へ移行", "に戻る", "へ戻る"};
const Words staying_endings = {"のまま", "を維持", "を継続"};

struct Match {
  std::size_t at = npos;
  std::size_t end = 0;
};

// The match that ends last; of those, the first listed.
Match find_last(std::string_view text, Words words) {
  Match last;
  for (const std::string_view word : words) {
    if (const std::size_t at = text.rfind(word); at != npos && at + word.size() > last.end)
      last = {at, at + word.size()};
  }
  return last;
}

bool remove_bullet(std::string_view& text) {
  return remove_prefix(text, {"・", "•", "·", "- ", "* ", "★", "☆", "●", "◆", "■"});
}

// The length of a leading [...] or 【...】, zero if there is none, npos if it is not closed.
std::size_t bracket_length(std::string_view text) {
  if (text.starts_with("【")) return contains(text, "】") ? text.find("】") + std::strlen("】") : npos;
  if (!text.starts_with('[')) return 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[') ++depth;
    if (text[at] == ']' && --depth == 0) return at + 1;
  }
  return npos;
}

// The length of a leading guard in words: "…なら", "…の場合", "else".
std::size_t worded_guard_length(std::string_view text) {
  const auto ends_here = [&](std::size_t end) {
    std::string_view rest = text.substr(end);
    return rest.empty() || remove_prefix(rest, {" ", "、", ",", ":", "/"}) || remove_prefix(rest, arrows);
  };
  for (const std::string_view word : {"else", "otherwise", "それ以外", "上記以外", "その他"}) {
    if (text.starts_with(word) && ends_here(word.size())) return word.size();
  }
  for (const std::string_view ending : guard_endings) {
    const std::size_t at = text.find(ending);
    if (at != npos && at > 0 && ends_here(at + ending.size()) && !contains(text.substr(0, at), ";")) {
      return at + ending.size();
    }
  }
  return text.ends_with("れば") ? text.size() : 0;
}

// "※1" before an arrow points to a footnote, and is no comment.
std::string_view without_comment(std::string_view text) {
  if (text.starts_with("※")) return {};
  const std::size_t note = text.find("※");
  const bool is_pointer =
      note != npos && contains_any(text.substr(note), arrows) && is_digit(text[note + std::strlen("※")]);
  return trim(text.substr(0, std::min(text.starts_with("//") ? 0 : text.find(" //"), is_pointer ? npos : note)));
}

bool is_code(std::string_view action) { return is_send_shaped(action) || assigned_name(action); }

}  // namespace

void take_guards(std::string_view& text, GuardText& guard, const Place& place) {
  while (!text.starts_with("[*]")) {
    std::size_t length = bracket_length(text);
    if (length == npos) throw InputError(place, "the guard in " + quoted_text(text) + " has no closing bracket");
    if (length == 0 && guard.empty()) length = worded_guard_length(text);
    if (length == 0) return;
    add_guard(guard, text.substr(0, length));
    text = trim(text.substr(length));
    remove_prefix(text, guard_endings);
    remove_prefix(text, {":", "、", ","});
  }
}

std::string bare_guard(std::string_view text) {
  text = trim(text);
  remove_prefix(text, arrows);
  if (bracket_length(text) == text.size() && remove_prefix(text, {"[", "【"})) remove_suffix(text, {"]", "】"});
  if (!is_one_of(text, guard_endings)) remove_suffix(text, guard_endings);
  return single_line(text);
}

std::string bare_action(std::string_view text) {
  text = trim(text);
  while (remove_bullet(text) || remove_prefix(text, arrows)) {
  }
  return single_line(text);
}

std::vector<std::string> split_actions(std::string_view text) {
  std::vector<std::string> actions;
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view piece : split(without_comment(trim(line)), ';')) {
      std::string action = bare_action(piece);
      if (!is_nothing(action) && usual_mark(action) != Outcome::ignore) actions.push_back(std::move(action));
    }
  }
  return actions;
}

std::string_view bare_target(std::string_view text) {
  text = trim(text);
  remove_prefix(text, arrows);
  remove_prefix(text,
                {"goto ", "go to ", "next:", "Next:", "next state:", "Next state:", "次状態:", "次の状態:", "遷移先:"});
  remove_suffix(text, {"。", ";", "."});
  if (text.size() > 2 && text.ends_with('*')) remove_prefix(text, {"*"});
  if (!remove_suffix(text, moving_endings) && !remove_suffix(text, staying_endings))
    remove_suffix(text, {"へ", "にする", "*"});
  return text;
}

std::vector<std::string_view> possible_targets(std::string_view cell) {
  std::vector<std::string_view> names;
  for (std::string_view line : split(cell, '\n')) {
    line = trim(line);
    names.push_back(line);
    if (const std::size_t guard = bracket_length(line); guard != npos && guard < line.size()) line.remove_prefix(guard);
    if (const Match arrow = find_last(line, arrows); arrow.at != npos) line.remove_prefix(arrow.end);
    const std::string_view whole = bare_target(line);
    std::string_view stem = whole;
    remove_suffix(stem, {"状態"});
    const Match last_break = find_last(whole, {"/", ";", "、"});
    names.insert(names.end(),
                 {whole, stem, trim(whole.substr(last_break.end)), trim(whole.substr(0, whole.find('/')))});
    if (const std::string_view id = whole.substr(0, whole.find(' ')); is_id(id))
      names.insert(names.end(), {id, trim(whole.substr(id.size()))});
  }
  return names;
}

bool says_stay(std::string_view text) {
  return is_one_of(lower_ascii(text), {"stay", "same", "(same)", "現状維持", "自己遷移"}) ||
         remove_suffix(text, staying_endings);
}

bool has_arrow(std::string_view text) {
  return contains_any(text, arrows) || contains_any(text, moving_endings) || contains(text, "のまま");
}

bool is_guard_shaped(std::string_view text) {
  return text != "[*]" && !text.empty() && (bracket_length(text) != 0 || worded_guard_length(text) == text.size());
}

bool is_send_shaped(std::string_view action) { return lower_ascii(action.substr(0, 5)) == "send " || action == "send"; }

std::optional<std::string_view> assigned_name(std::string_view action) {
  std::size_t end = 0;
  while (const std::size_t length = word_character_length(action.substr(end))) end += length;
  std::string_view rest = trim(action.substr(end));
  while (rest.starts_with('[') && bracket_length(rest) != npos) rest = trim(rest.substr(bracket_length(rest)));
  const bool assigns = !rest.starts_with("=>") && (is_one_of(rest, {"++", "--"}) ||
                                                   remove_prefix(rest, {"=", ":=", "+=", "-=", "*=", "/=", "%=", "←"}));
  return end > 0 && assigns ? std::optional(action.substr(0, end)) : std::nullopt;
}

bool is_unmistakable_code(std::string_view text, const std::unordered_set<std::string>& variables) {
  if (is_annotation(text)) return false;
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    line = trim(line);
    const std::size_t guard = line.starts_with("[*]") ? 0 : bracket_length(line);
    if (guard != npos && guard > 0 &&
        (is_otherwise(bare_guard(line.substr(0, guard))) || has_arrow(line.substr(guard))))
      return true;
    const std::string action = bare_action(line.substr(guard == npos ? 0 : guard));
    const std::string_view sent = is_send_shaped(action) ? trim(std::string_view(action).substr(4)) : "";
    const std::string_view address = sent.substr(0, sent.find(' '));
    const auto assigned = contains(action, "==") ? std::nullopt : assigned_name(action);
    return (line.starts_with("->") && line.size() > 2) || (contains(address, ".") && !address.ends_with('.')) ||
           (assigned && (variables.contains(std::string(*assigned)) || contains_any(action, {"->", "→"})));
  });
}

bool CellLine::has_code() const { return std::ranges::any_of(actions, is_code); }

CellLine LineReader::read(std::string_view text, std::optional<StateId> from, const Place& place) {
  from_ = from;
  place_ = &place;
  CellLine line{.indent = std::min(text.find_first_not_of(" \t"), text.size())};
  text = trim(text);
  // Each step peels something off, and what is left may be a state or a mark with an odd name.
  const auto is_all_there_is = [&] {
    if (text.empty()) return true;
    if (context_.phrases.contains(bare_action(text)) && !table_.states.knows(bare_action(text))) {
      line.bulleted |= bare_action(text) != text;
      line.actions = {bare_action(text)};
      return true;
    }
    if (table_.states.knows(text) && !line.bulleted && take_target(text, TargetForm::bare, line)) return true;
    line.mark = table_.marks.read(text, place);
    return line.mark.has_value();
  };
  if (is_all_there_is()) return line;
  text = without_comment(text);
  line.bulleted = remove_bullet(text);
  take_guards(text, line.guard, place);
  if (is_all_there_is()) return line;

  line.ends_open = text.ends_with(';');
  remove_prefix(text, {"/"});
  if (!take_arrow(text, line) && !take_words(text, line)) take_slash(text, line);
  if (std::string_view rest = text; remove_prefix(rest, arrows)) line.bulleted = true;
  line.actions = split_actions(text);
  for (const std::string& action : line.actions) {
    const auto mark = table_.marks.meaning(action);
    if (mark == Outcome::impossible || mark == Outcome::defer) {
      throw InputError(place, quoted_text(action) + " cannot be combined with actions or a target");
    }
    if (contains_any(action, {"->", "[else]"}) || (line.has_target() && bracket_length(action) != 0)) {
      throw InputError(place, quoted_text(action) + " seems to hold another alternative",
                       "give each a line of its own; in Markdown, with <br>");
    }
  }
  return line;
}

std::optional<StateId> LineReader::find_target(std::string_view text, std::optional<StateId> from,
                                               const Place& place) const {
  const StateTree& states = table_.states;
  const auto find = [&](std::string_view name) -> std::optional<StateId> {
    if (name == "[*]") name = MachineTable::final_state;
    std::string_view stem = bare_target(name);
    for (const std::string_view candidate : {name, stem}) {
      if (const auto state = states.find(candidate, from)) return state;
    }
    if (remove_prefix(stem, {"「", "(", "\""})) remove_suffix(stem, {"」", ")", "\""});
    if (const auto state = states.find(stem, from)) return state;
    return remove_suffix(stem, {"の状態", "状態"}) ? states.find(stem, from) : std::nullopt;
  };
  if (const auto state = find(trim(text))) return state;
  text = bare_target(text);
  const std::size_t gap = text.find_first_of(" :(");
  if (gap == npos || !is_id(text.substr(0, gap))) return std::nullopt;
  const auto by_id = find(text.substr(0, gap));
  const std::string_view name = trim(text.substr(text[gap] == ':' ? gap + 1 : gap));
  if (!by_id || name.starts_with('/')) return std::nullopt;
  if (const auto by_name = find(name); by_name && states.encloses(*by_name, *by_id)) return by_id;
  throw InputError(place,
                   fmt::format("the target's ID and name disagree: {} is {}, not {}", text.substr(0, gap),
                               quoted_text(states[*by_id].name), quoted_text(name)),
                   "correct one of them");
}

void LineReader::unknown_target(std::string_view text, const Place& place) const {
  (void)table_.states.require({std::string(bare_target(text)), place}, table_.name);
  throw InputError(place, quoted_text(text) + " cannot be read as a target");
}

bool LineReader::is_near_a_state(std::string_view text) const {
  std::string_view name = bare_target(text);
  const auto is_near = [&](std::string_view typed) { return near_miss(typed, table_.states.all_names()).has_value(); };
  const std::string_view first_word = name.substr(0, name.find(' '));
  return is_near(name) || (is_id(first_word) && !parse_integer(first_word) && is_near(first_word)) ||
         (remove_suffix(name, {"状態"}) && is_near(name));
}

bool LineReader::take_target(std::string_view text, TargetForm form, CellLine& line) const {
  const auto state = find_target(text, from_, *place_);
  text = trim(text);
  const bool names_nothing = is_one_of(bare_target(text), {text, "そ", "状態"});
  if (!state && !(says_stay(text) && names_nothing)) return false;
  line.target_form = form;
  line.stays =
      says_stay(text) && !table_.states.knows(text) && (!state || (from_ && table_.states.encloses(*state, *from_)));
  if (!line.stays) line.target = state;
  line.by_id = is_id(bare_target(text));
  return true;
}

bool LineReader::take_arrow(std::string_view& text, CellLine& line) const {
  const Match arrow = find_last(text, arrows);
  if (arrow.at == npos) return false;
  const bool is_plain = text.substr(arrow.at).starts_with('-');
  const TargetForm form = is_plain ? TargetForm::plain_arrow : TargetForm::arrow;
  const std::string_view before = trim(text.substr(0, arrow.at));
  std::string_view after = trim(text.substr(arrow.end));
  if (take_target(after, form, line) || take_several(after, form, line)) {
    text = before;
    return true;
  }
  if (const std::size_t cut = after.find_first_of("/;(");
      cut != npos && take_target(after.substr(0, cut), form, line)) {
    if (after[cut] != '(' && !before.empty())
      throw InputError(*place_, "there are actions on both sides of the target", "write the target last");
    text = after[cut] == '(' ? before : after.substr(cut + 1);  // in brackets is a remark
    return true;
  }
  if (after.empty()) throw InputError(*place_, "the arrow has no target after it");
  if (context_.phrases.contains(single_line(after)) || (before.empty() && is_code(after))) return true;
  if (!is_plain && before.empty() && take_words(after, line)) {
    text = after;
    return true;
  }
  if (is_plain || is_near_a_state(after) || std::ranges::any_of(split_actions(before), is_code)) {
    unknown_target(after, *place_);
  }
  return true;
}

bool LineReader::take_words(std::string_view& text, CellLine& line) const {
  std::string_view stem = text;
  remove_suffix(stem, {"。"});
  const bool says_move = remove_suffix(stem, moving_endings) || text.starts_with("goto ");
  const bool may_move = says_move || remove_suffix(stem, staying_endings) || remove_suffix(stem, {"へ"});
  const TargetForm form = may_move ? TargetForm::words : TargetForm::bare;
  if ((may_move || !line.bulleted) && take_target(text, form, line)) {
    text = {};
    return true;
  }
  const Match cut = may_move ? find_last(stem, {";", "、", ",", " ", "して", "。"}) : find_last(text, {";"});
  if (cut.at != npos && take_target(text.substr(cut.end), form, line)) {
    text = text.substr(0, cut.at);
    return true;
  }
  if (says_move || (may_move && is_near_a_state(text))) unknown_target(text.substr(cut.end), *place_);
  return false;
}

// "A/B": either of them.
bool LineReader::take_several(std::string_view text, TargetForm form, CellLine& line) const {
  std::vector<StateId> states;
  for (const std::string_view piece : split(text, '/')) {
    const auto state = table_.states.find(trim(piece), from_);
    if (!state) return false;
    states.push_back(*state);
  }
  line.target_form = form;
  line.target = states.front();
  line.other_targets.assign(states.begin() + 1, states.end());
  return true;
}

bool LineReader::take_slash(std::string_view& text, CellLine& line) const {
  const auto pieces = split(text, '/');
  if (pieces.size() < 2) return false;
  if (take_several(text, TargetForm::bare, line)) {
    text = {};
    return true;
  }
  const std::string_view last = trim(pieces.back());
  const bool is_divisor =
      contains(text, "=") && (parse_integer(last) || context_.variables.contains(std::string(last)));
  if (!is_divisor && take_target(last, TargetForm::bare, line)) {
    text.remove_suffix(pieces.back().size() + 1);
    return true;
  }
  if (!take_target(pieces.front(), TargetForm::bare, line)) return false;
  text.remove_prefix(pieces.front().size() + 1);
  return true;
}

}  // namespace hanrei::tables

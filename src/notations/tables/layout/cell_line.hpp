#pragma once

#include "notations/tables/layout/machine_table.hpp"

namespace hanrei::tables {

// One line of a cell, cut into `[guard] action; action -> Target`.
struct CellLine {
  enum class TargetForm : std::uint8_t { none, plain_arrow, arrow, words, bare };

  std::size_t indent = 0;
  bool bulleted = false;
  bool ends_open = false;  // with a semicolon
  GuardText guard;
  std::vector<std::string> actions;
  std::optional<Outcome> mark;
  std::optional<StateId> target;
  std::vector<StateId> other_targets;  // of "A/B/C"
  TargetForm target_form = TargetForm::none;
  bool by_id = false;
  bool stays = false;

  [[nodiscard]] bool has_target() const { return target_form != TargetForm::none; }
  [[nodiscard]] bool has_code() const;
};

// Cuts lines, for the states of one table.
class LineReader {
 public:
  LineReader(MachineTable& table, const LayoutContext& context) : table_(table), context_(context) {}

  CellLine read(std::string_view text, std::optional<StateId> from, const Place& place);
  // Nothing if the text names no state. Throws InputError if it gives an ID and a name that disagree.
  [[nodiscard]] std::optional<StateId> find_target(std::string_view text, std::optional<StateId> from,
                                                   const Place& place) const;
  [[noreturn]] void unknown_target(std::string_view text, const Place& place) const;
  [[nodiscard]] bool is_near_a_state(std::string_view text) const;

 private:
  bool take_target(std::string_view text, CellLine::TargetForm form, CellLine& line) const;
  bool take_arrow(std::string_view& text, CellLine& line) const;
  bool take_words(std::string_view& text, CellLine& line) const;
  bool take_several(std::string_view text, CellLine::TargetForm form, CellLine& line) const;
  bool take_slash(std::string_view& text, CellLine& line) const;

  MachineTable& table_;
  const LayoutContext& context_;
  std::optional<StateId> from_;
  const Place* place_ = nullptr;
};

// Moves the guards at the start of `text` to `guard`.
void take_guards(std::string_view& text, GuardText& guard, const Place& place);
// "【水ありの場合】" is the guard "水あり", and "・ヒーターON" the action "ヒーターON".
std::string bare_guard(std::string_view text);
std::string bare_action(std::string_view text);
std::vector<std::string> split_actions(std::string_view text);
// "→ Idle状態へ" names "Idle状態".
std::string_view bare_target(std::string_view text);
// The texts in a cell that could be the names of targets.
std::vector<std::string_view> possible_targets(std::string_view cell);

// "Idleのまま", "stay"
bool says_stay(std::string_view text);
bool has_arrow(std::string_view text);
bool is_guard_shaped(std::string_view text);
bool is_send_shaped(std::string_view action);
// The name before the sign in "x = 1", "a[i] += 2" or "n++".
std::optional<std::string_view> assigned_name(std::string_view action);
// Text that only a cell of a state table would hold.
bool is_unmistakable_code(std::string_view text, const std::unordered_set<std::string>& variables);

}  // namespace hanrei::tables

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "notations/tables/layout/cell_reader.hpp"
#include "notations/tables/layout/matrix_frame.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// The cells where one state meets one event: usually one, but an event or a state may take up several lines.
struct Crossing {
  std::size_t state_entry = 0;
  std::size_t event_entry = 0;
  std::vector<CellReader::Lines> pieces;
  std::vector<std::string> guards;  // from the labels, for each piece
  int identity = -1;
};

class MatrixReader {
 public:
  MatrixReader(const Sheet& sheet, MatrixFrame frame, const LayoutContext& context)
      : sheet_(sheet),
        frame_(std::move(frame)),
        across_(frame_.orientation == Orientation::states_across),
        state_entries_(across_ ? frame_.column_entries : frame_.row_entries),
        event_entries_(across_ ? frame_.row_entries : frame_.column_entries),
        context_(context),
        table_{},
        cells_(table_, context) {
    table_.name = table_name(sheet.name());
    table_.place = sheet.place(frame_.rows.header, frame_.columns.header);
    table_.marks = context.marks;
    table_.layout = frame_.cells_hold_events ? "states down, next states across"
                    : across_                ? "states across"
                                             : "states down";
  }

  MachineTable read() && {
    add_states();
    read_around();
    if (frame_.cells_hold_events) {
      read_event_cells();
    } else {
      add_events();
      read_cells();
    }
    return std::move(table_);
  }

 private:
  void add_states() {
    std::vector<std::vector<Text>> paths;
    for (const AxisEntry& entry : state_entries_) paths.push_back(entry.path);
    split_nested_names(paths);
    std::set<StateId> seen;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const StateId state = states_.emplace_back(table_.states.add(paths[i]));
      if (!seen.insert(state).second) {
        throw InputError(paths[i].back().place, "the state " + quoted_text(paths[i].back().text) + " stands twice",
                         "give each state one row or column");
      }
      for (const std::string& alias : state_entries_[i].aliases) table_.states.add_alias(state, alias);
    }
    for (const AxisEntry& entry : event_entries_) {
      const std::string& name = entry.path.back().text;
      if (frame_.cells_hold_events && !table_.states.find(single_line(name))) table_.states.add(entry.path);
    }
    for_each_body_cell([&](int row, int column) {
      if (sheet_.text(row, column).ends_with("[*]")) {
        table_.states.add({{std::string(MachineTable::final_state), sheet_.place(row, column)}});
      }
    });
    table_.states.number_leaves();
  }

  void for_each_body_cell(const std::function<void(int, int)>& visit) const {
    for (const int row : frame_.rows.lines) {
      for (const int column : frame_.columns.lines) visit(row, column);
    }
  }

  // Outer labels only group events, unless the inner one needs them to be told apart.
  void add_events() {
    std::map<std::string, std::set<std::string>> groups;
    const auto group_of = [](const AxisEntry& entry) {
      return entry.path.size() > 1 ? entry.path.rbegin()[1].text + " " : "";
    };
    for (const AxisEntry& entry : event_entries_) groups[entry.path.back().text].insert(group_of(entry));
    for (AxisEntry& entry : event_entries_) {
      const Text& label = entry.path.back();
      const auto [name, guard] = split_event_label(label.text);
      events_.push_back(table_.event({(groups[label.text].size() > 1 ? group_of(entry) : "") + name, label.place}));
      for (std::string& own : entry.guards) {
        if (own.empty()) own = guard;
      }
    }
  }

  void read_around() {
    std::vector<bool> is_body_row(sheet_.rows());
    for (const int row : frame_.rows.lines) is_body_row[row] = true;
    std::vector<bool> is_own_column(sheet_.columns());
    std::fill_n(is_own_column.begin(), frame_.rows.first_body, true);
    for (const int column : frame_.columns.lines) is_own_column[column] = true;
    int start = -1;
    const auto is_inside = [&](int row, int column) {
      const bool is_header = row >= frame_.columns.first_label && row < frame_.columns.first_body;
      const bool is_remark = heading_of(sheet_.text(frame_.rows.header, column)) == Heading::remark;
      return ((is_header || is_body_row[row]) && (is_own_column[column] || is_remark)) ||
             sheet_.identity(row, column) == start;
    };
    for (int row = 0; row < sheet_.rows(); ++row) {
      for (int column = 0; column < sheet_.columns(); ++column) {
        if (is_inside(row, column) || !is_start_label(sheet_.text(row, column))) continue;
        const bool beside = column + 1 < sheet_.columns() && !sheet_.text(row, column + 1).empty();
        if (!beside && row + 1 == sheet_.rows()) continue;
        if (take_start(sheet_.take(beside ? row : row + 1, beside ? column + 1 : column))) {
          start = sheet_.identity(beside ? row : row + 1, beside ? column + 1 : column);
        }
      }
    }
    read_margins(sheet_, is_inside, table_.marks);
  }

  bool take_start(const Text& cell) {
    const auto alternatives = cells_.alternatives(cells_.cut(cell, std::nullopt), true);
    if (alternatives.size() != 1 || !alternatives.front().target || !alternatives.front().guard.empty()) return false;
    table_.start = alternatives.front();
    return true;
  }

  Crossing cut(std::size_t state_entry, std::size_t event_entry) {
    Crossing crossing{state_entry, event_entry};
    const AxisEntry& event = event_entries_[event_entry];
    std::vector<std::pair<int, std::string>> seen;
    for (const int state_line : state_entries_[state_entry].lines) {
      for (std::size_t i = 0; i < event.lines.size(); ++i) {
        const auto [row, column] =
            across_ ? std::pair{event.lines[i], state_line} : std::pair{state_line, event.lines[i]};
        const std::pair piece{sheet_.identity(row, column), event.guards[i]};
        const bool is_repeat = piece.first >= 0 && !seen.empty() && seen.back() == piece;
        seen.push_back(piece);
        crossing.identity = std::max(crossing.identity, piece.first);
        crossing.pieces.push_back(is_repeat ? CellReader::Lines{}
                                            : cells_.cut(sheet_.take(row, column), states_[state_entry]));
        crossing.guards.push_back(event.guards[i]);
      }
    }
    return crossing;
  }

  void read_cells() {
    std::vector<Crossing> crossings;
    ErrorCollector errors;
    for (std::size_t event = 0; event < event_entries_.size(); ++event) {
      for (std::size_t state = 0; state < state_entries_.size(); ++state) {
        context_.budget->check();
        errors.attempt([&] { crossings.push_back(cut(state, event)); });
      }
    }
    const bool stacked = stacks_actions_and_targets(crossings);
    const std::vector<StateId> owners = owners_of(crossings);
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      errors.attempt([&] { add_cell(crossings[i], owners[i], stacked); });
    }
    errors.throw_if_any();
  }

  static bool has_halves(const Crossing& crossing) {
    return crossing.pieces.size() == 2 && crossing.guards[0] == crossing.guards[1];
  }

  // Are two lines the actions and the target of one transition, rather than two alternatives?
  static bool stacks_actions_and_targets(const std::vector<Crossing>& crossings) {
    const auto holds_targets = [&](std::size_t half) {
      bool has_unguarded_target = false;
      for (const Crossing& crossing : crossings) {
        if (!has_halves(crossing)) continue;
        const auto& targets = crossing.pieces[half].lines;
        const auto& actions = crossing.pieces[1 - half].lines;
        if (std::ranges::any_of(actions, &CellLine::has_target)) return false;
        if (std::ranges::any_of(targets, [](const CellLine& line) { return !line.actions.empty(); })) return false;
        const bool same_guard =
            !targets.empty() && !actions.empty() && targets[0].guard.holds == actions[0].guard.holds;
        has_unguarded_target |= !targets.empty() && (targets[0].guard.empty() || same_guard) && targets[0].has_target();
      }
      return has_unguarded_target;
    };
    return holds_targets(1) || holds_targets(0);
  }

  // An entry or exit action merged across all of a parent's states is the parent's.
  [[nodiscard]] std::vector<StateId> owners_of(const std::vector<Crossing>& crossings) const {
    std::vector<StateId> owners;
    std::map<int, std::set<StateId>> sharers;
    for (const Crossing& crossing : crossings) {
      const std::string& event = table_.events[events_[crossing.event_entry]].text;
      owners.push_back(states_[crossing.state_entry]);
      if (crossing.identity >= 0 && (is_entry_label(event) || is_exit_label(event)))
        sharers[crossing.identity].insert(owners.back());
    }
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      const auto shared = sharers.find(crossings[i].identity);
      if (shared == sharers.end() || shared->second.size() < 2) continue;
      for (const StateId outer : table_.states.lineage(owners[i])) {
        const auto& state = table_.states[outer];
        const auto leaves =
            std::span(table_.states.leaves()).subspan(state.first_leaf, state.last_leaf - state.first_leaf + 1);
        if (std::ranges::all_of(leaves, [&](StateId leaf) { return shared->second.contains(leaf); })) owners[i] = outer;
      }
    }
    return owners;
  }

  void add_cell(const Crossing& crossing, StateId owner, bool stacked) {
    context_.budget->check();
    const std::size_t event = events_[crossing.event_entry];
    const bool in_sequence = is_entry_label(table_.events[event].text) || is_exit_label(table_.events[event].text);
    const auto [entry, is_new] = table_.cells.try_emplace({owner, event}, CellText{{}, crossing.pieces.front().place});
    if (crossing.identity >= 0 && !merged_cells_.emplace(owner, crossing.identity, event, crossing.guards).second)
      return;
    std::vector<std::vector<AlternativeText>> pieces;
    for (const CellReader::Lines& piece : crossing.pieces) pieces.push_back(cells_.alternatives(piece, in_sequence));
    if (stacked && has_halves(crossing)) pieces = {combine(pieces[0], pieces[1])};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      GuardText label;
      add_guard(label, crossing.guards[i]);
      if (label.otherwise) {
        for (const std::string& other : crossing.guards) {
          if (GuardText sibling; add_guard(sibling, other), !sibling.holds.empty())
            label.fails.push_back(sibling.holds);
        }
      }
      if (!label.empty()) spell_out_otherwise(pieces[i]);
      for (AlternativeText& alternative : pieces[i]) {
        alternative.guard.holds.insert(alternative.guard.holds.begin(), label.holds.begin(), label.holds.end());
        alternative.guard.fails.insert(alternative.guard.fails.end(), label.fails.begin(), label.fails.end());
        alternative.guard.otherwise |= label.otherwise && label.fails.empty();
        entry->second.alternatives.push_back(std::move(alternative));
      }
    }
  }

  void read_event_cells() {
    table_.lists_transitions = true;
    for (std::size_t i = 0; i < state_entries_.size(); ++i) {
      for (const AxisEntry& next : event_entries_) {
        const Text cell = sheet_.take(state_entries_[i].lines.front(), next.lines.front());
        const StateId target = table_.states.require({single_line(next.path.back().text), cell.place}, table_.name);
        if (table_.marks.read(cell.text)) continue;
        const bool is_simple = !contains_any(cell.text, {"[", "(", "/"});
        const std::string lines = is_simple ? replace_all(replace_all(cell.text, ",", "\n"), "、", "\n") : cell.text;
        for (const std::string_view line : split(lines, '\n')) add_trigger(trim(line), states_[i], target, cell.place);
      }
    }
  }

  // "event [guard] / actions"
  void add_trigger(std::string_view text, StateId source, StateId target, const Place& place) {
    if (text.empty()) return;
    const std::size_t slash = text.find('/', contains(text.substr(0, text.find('/')), "[") ? text.find(']') : 0);
    const auto [name, guard] = split_event_label(trim(text.substr(0, slash)));
    AlternativeText alternative{.target = target, .place = place};
    add_guard(alternative.guard, guard);
    if (slash != std::string_view::npos) alternative.actions = split_actions(text.substr(slash + 1));
    const std::pair key{source, table_.event({name, place})};
    table_.cells.try_emplace(key, CellText{{}, place}).first->second.alternatives.push_back(std::move(alternative));
  }

  const Sheet& sheet_;
  MatrixFrame frame_;
  bool across_;
  std::vector<AxisEntry>& state_entries_;
  std::vector<AxisEntry>& event_entries_;
  const LayoutContext& context_;
  MachineTable table_;
  CellReader cells_;
  std::vector<StateId> states_;      // by entry
  std::vector<std::size_t> events_;  // by entry
  std::set<std::tuple<StateId, int, std::size_t, std::vector<std::string>>> merged_cells_;
};

}  // namespace

std::optional<MachineTable> read_matrix(const Sheet& sheet, const LayoutContext& context) {
  auto frame = find_matrix(sheet, context);
  if (!frame) return std::nullopt;
  return MatrixReader(sheet, std::move(*frame), context).read();
}

}  // namespace hanrei::tables

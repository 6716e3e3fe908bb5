#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "notations/tables/layout/crossing.hpp"
#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/matrix_frame.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

struct Meeting {
  std::size_t state_entry = 0;
  std::size_t event_entry = 0;
  int identity = -1;  // of its last filled cell
  Crossing crossing;
};

// A label that is a corner or a cell shows that the table is not what it seemed.
void refuse_odd_label(const Text& label, const LayoutContext& context) {
  if (heading_of(label.text) == Heading::both) {
    throw InputError(label.place, "another table, or a header that differs from the first, starts here",
                     "put each table on a sheet of its own, or under the one before with its name above it");
  }
  if (is_unmistakable_code(label.text, context.variables)) {
    throw InputError(label.place, quoted_text(label.text) + " stands where a state or an event is named",
                     "has the row slipped, or been wrapped?");
  }
}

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
    paths.reserve(state_entries_.size());
    for (const AxisEntry& entry : state_entries_) {
      const Text& label = paths.emplace_back(entry.path).back();
      refuse_odd_label(label, context_);
      if (is_any_state(label.text)) {
        throw InputError(label.place, quoted_text(label.text) + " would be read as one more state",
                         "to say something of all states, make them children of one, as in 'All' and 'All.Idle'");
      }
    }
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
      refuse_odd_label(label, context_);
      const auto [name, guard] = split_event_label(label.text);
      events_.push_back(table_.event({(groups[label.text].size() > 1 ? group_of(entry) : "") + name, label.place}));
      for (std::string& own : entry.guards) {
        if (own.empty()) own = guard;
      }
    }
  }

  void read_around() {
    std::vector<bool> is_own_row(sheet_.rows());
    for (int row = frame_.columns.first_label; row <= frame_.rows.header; ++row) is_own_row[row] = true;
    for (const int row : frame_.rows.lines) is_own_row[row] = true;
    std::vector<bool> is_own_column(sheet_.columns());
    for (int column = 0; column < sheet_.columns(); ++column) {
      is_own_column[column] =
          column <= frame_.columns.header || heading_of(sheet_.text(frame_.rows.header, column)) == Heading::remark;
    }
    for (const int column : frame_.columns.lines) is_own_column[column] = true;
    read_margins(
        sheet_, [&](int row, int column) { return is_own_row[row] && is_own_column[column]; }, table_, context_);
  }

  // "同上" and "同左" stand for the cell above and the cell to the left.
  [[nodiscard]] Text resolved(int row, int column) const {
    Text cell = sheet_.take(row, column);
    while (is_ditto(cell.text) || cell.text == "同左") {
      --(cell.text == "同左" ? column : row);
      if (row <= frame_.rows.header || column <= frame_.columns.header)
        throw InputError(cell.place, "there is no cell for " + quoted_text(cell.text) + " to repeat");
      cell.text = sheet_.take(row, column).text;
    }
    return cell;
  }

  Meeting cut(std::size_t state_entry, std::size_t event_entry) {
    Meeting meeting{state_entry, event_entry};
    const AxisEntry& state = state_entries_[state_entry];
    const AxisEntry& event = event_entries_[event_entry];
    for (std::size_t j = 0; j < state.lines.size(); ++j) {
      for (std::size_t i = 0; i < event.lines.size(); ++i) {
        const auto [row, column] =
            across_ ? std::pair{event.lines[i], state.lines[j]} : std::pair{state.lines[j], event.lines[i]};
        const int identity = sheet_.identity(row, column);
        const std::string& guard = event.guards[i].empty() ? state.guards[j] : event.guards[i];
        if (identity >= 0 && identity == meeting.identity && guard == meeting.crossing.pieces.back().guard)
          continue;  // merged
        if (identity >= 0) meeting.identity = identity;
        const Text cell = resolved(row, column);
        if (across_ && !state.has_label[j] && guard.empty() && !is_guard_shaped(cell.text))
          refuse_stray_code(cell, context_.variables);
        meeting.crossing.pieces.push_back({cells_.cut(cell, states_[state_entry]), guard,
                                           state.has_label[j] && event.has_label[i], is_dash(cell.text)});
      }
    }
    return meeting;
  }

  void read_cells() {
    std::vector<Meeting> meetings;
    ErrorCollector errors;
    for (std::size_t event = 0; event < event_entries_.size(); ++event) {
      for (std::size_t state = 0; state < state_entries_.size(); ++state) {
        context_.budget->check();
        errors.attempt([&] { meetings.push_back(cut(state, event)); });
      }
    }
    // Guards above and other guards below are one transition only in an event whose other cells are written so.
    std::set<std::size_t> stacked_events;
    for (const Meeting& meeting : meetings) {
      if (meeting.crossing.stacking() == Crossing::Stacking::yes) stacked_events.insert(meeting.event_entry);
    }
    const std::vector<StateId> owners = owners_of(meetings);
    for (std::size_t i = 0; i < meetings.size(); ++i) {
      const bool stacked =
          meetings[i].crossing.stacking() != Crossing::Stacking::no && stacked_events.contains(meetings[i].event_entry);
      errors.attempt([&] { add_cell(meetings[i], owners[i], stacked); });
    }
    errors.throw_if_any();
  }

  // An entry or exit action merged across all of a parent's states is the parent's.
  [[nodiscard]] std::vector<StateId> owners_of(const std::vector<Meeting>& meetings) const {
    std::vector<StateId> owners;
    std::map<int, std::set<StateId>> sharers;
    for (const Meeting& meeting : meetings) {
      const std::string& event = table_.events[events_[meeting.event_entry]].text;
      owners.push_back(states_[meeting.state_entry]);
      if (meeting.identity >= 0 && (is_entry_label(event) || is_exit_label(event)))
        sharers[meeting.identity].insert(owners.back());
    }
    for (std::size_t i = 0; i < meetings.size(); ++i) {
      const auto shared = sharers.find(meetings[i].identity);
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

  void add_cell(const Meeting& meeting, StateId owner, bool stacked) {
    context_.budget->check();
    const std::size_t event = events_[meeting.event_entry];
    const bool in_sequence = is_entry_label(table_.events[event].text) || is_exit_label(table_.events[event].text);
    const auto [entry, is_new] =
        table_.cells.try_emplace({owner, event}, CellText{{}, meeting.crossing.pieces.front().cell.place});
    if (!is_new && owner != states_[meeting.state_entry] && !entry->second.alternatives.empty())
      return;  // the parent has it already
    std::ranges::move(meeting.crossing.alternatives(cells_, stacked, in_sequence),
                      std::back_inserter(entry->second.alternatives));
  }

  void read_event_cells() {
    table_.lists_transitions = true;
    for (std::size_t i = 0; i < state_entries_.size(); ++i) {
      for (const AxisEntry& next : event_entries_) {
        const Text cell = sheet_.take(state_entries_[i].lines.front(), next.lines.front());
        const StateId target = table_.states.require({single_line(next.path.back().text), cell.place}, table_.name);
        if (table_.marks.read(cell.text, cell.place)) continue;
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
};

}  // namespace

std::optional<MachineTable> read_matrix(const Sheet& sheet, const LayoutContext& context) {
  auto frame = find_matrix(sheet, context);
  if (!frame) return std::nullopt;
  return MatrixReader(sheet, std::move(*frame), context).read();
}

}  // namespace hanrei::tables

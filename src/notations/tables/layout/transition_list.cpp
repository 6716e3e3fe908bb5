#include "notations/tables/layout/transition_list.hpp"

#include <algorithm>
#include <set>

#include "notations/tables/layout/cell_reader.hpp"
#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// In a list these too; in a matrix "All" may be a parent.
bool names_all_states(std::string_view text) {
  return is_any_state(text) || is_one_of(lower_ascii(text), {"all", "すべて", "全て", "任意"});
}

std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

// S4 beside S1 to S3, or C beside A and B, is a state; Redy beside Ready is a slip.
std::optional<std::string> slip_for(const std::string& name, const std::vector<std::string>& names) {
  const auto is_sibling = [&](const std::string& other) { return without_digits(other) == without_digits(name); };
  return name.size() <= 2 || std::ranges::any_of(names, is_sibling) ? std::nullopt : near_miss(name, names);
}

class ListReader {
 public:
  ListReader(const Sheet& sheet, int header, ListColumns columns, const LayoutContext& context)
      : sheet_(sheet), header_(header), columns_(std::move(columns)), context_(context), reader_(table_, context) {
    table_.name = table_name(sheet.name());
    table_.place = sheet.place(header, columns_.state);
    table_.marks = context.marks;
    table_.layout = "one transition a row";
    table_.lists_transitions = true;
  }

  MachineTable read() && {
    find_rows();
    if (rows_.empty()) throw InputError(table_.place, "the table " + quoted_text(table_.name) + " has no transitions");
    add_states();
    read_around();
    ErrorCollector errors;
    for (const Row& row : rows_) errors.attempt([&] { add_transition(row); });
    errors.throw_if_any();
    refuse_slips_in_sources();
    return std::move(table_);
  }

 private:
  struct Row {
    int number;
    Text state;
    Text event;
  };

  [[nodiscard]] bool has_reaction(int row) const {
    const auto is_filled = [&](int column) {
      return !sheet_.text(row, column).empty() && sheet_.identity(row, column) != sheet_.identity(row, columns_.state);
    };
    return std::ranges::any_of(columns_.guards, is_filled) || std::ranges::any_of(columns_.actions, is_filled) ||
           (columns_.next_state && is_filled(*columns_.next_state));
  }

  // A state or an event that is left blank is that of the row above.
  void find_rows() {
    bool in_legend = false;
    for (int number = header_ + 1; number < sheet_.rows(); ++number) {
      context_.budget->check();
      Row row{number, sheet_.take(number, columns_.state), sheet_.take(number, columns_.event)};
      if (sheet_.gap_before_row(number)) in_legend = false;
      in_legend |= is_legend_title(row.state.text) || is_legend_title(sheet_.text(number, 0));
      const bool explains_mark =
          usual_mark(row.state.text) &&
          Marks().learn(row.state.text, sheet_.text(number, std::min(columns_.state + 1, sheet_.columns() - 1)));
      if (in_legend || explains_mark || is_annotation(row.state.text) || list_columns(sheet_, number)) continue;
      if (!has_reaction(number) &&
          (row.event.text.empty() || row.event.text == row.state.text || sheet_.gap_before_row(number)))
        continue;
      if (row.state.text.empty() || is_ditto(row.state.text)) {
        if (rows_.empty()) throw InputError(row.state.place, "the transition has no state");
        row.state.text = rows_.back().state.text;
        if (row.event.text.empty()) row.event.text = rows_.back().event.text;
      }
      const bool same_state = !rows_.empty() && rows_.back().state.text == row.state.text;
      if (same_state && (row.event.text.empty() || is_ditto(row.event.text))) row.event.text = rows_.back().event.text;
      if (row.event.text.empty() || is_dash(row.event.text)) row.event.text = "(no event)";
      rows_.push_back(std::move(row));
    }
  }

  void read_around() {
    std::vector<bool> is_row(sheet_.rows());
    for (const Row& row : rows_) is_row[row.number] = true;
    const auto is_inside = [&](int row, int column) {
      return is_row[row] && std::ranges::count(columns_.unknown, column) == 0;
    };
    read_margins(sheet_, is_inside, table_, context_);
    for (const int column : columns_.unknown) {
      const Text heading = sheet_.take(header_, column);
      if (heading.text.empty()) continue;
      const std::vector<std::string> known{"guard",      "action",     "next state", "condition",
                                           "ガード条件", "アクション", "次の状態"};
      if (const auto meant = near_miss(heading.text, known)) {
        throw InputError(heading.place, "unknown column " + quoted_text(heading.text),
                         did_you_mean(heading.text, known));
      }
      context_.diagnostics->push_back({Severity::warning, heading.place,
                                       "the column " + quoted_text(heading.text) +
                                           " is not read; the columns are state, event, guard, action and next state",
                                       "unread"});
    }
  }

  static std::vector<Text> sources_of(const Row& row) {
    if (names_all_states(row.state.text)) return {};
    std::vector<Text> sources;
    const std::string names = contains(row.state.text, "(") ? row.state.text : replace_all(row.state.text, "、", ",");
    for (const std::string_view name : split(names, contains(names, "(") ? '\0' : ',')) {
      if (!trim(name).empty()) sources.push_back({std::string(trim(name)), row.state.place});
    }
    return sources;
  }

  [[nodiscard]] Text next_state_of(const Row& row) const {
    return columns_.next_state ? sheet_.take(row.number, *columns_.next_state) : Text{};
  }

  void add_paths(std::vector<std::vector<Text>> paths) {
    split_nested_names(paths);
    for (const auto& path : paths) table_.states.add(path);
  }

  // The states are those that rows start from, and then those that are only arrived at.
  void add_states() {
    std::vector<std::vector<Text>> paths;
    for (const Row& row : rows_) {
      for (const Text& source : sources_of(row)) paths.push_back({source});
    }
    add_paths(paths);
    const std::vector<std::string> sources = table_.states.all_names();
    for (const Row& row : rows_) {
      const Text next = next_state_of(row);
      const std::string name(next.text == "[*]" ? MachineTable::final_state : bare_target(next.text));
      if (is_nothing(next.text) || table_.marks.meaning(next.text) || says_stay(next.text) ||
          table_.states.knows(name) || reader_.find_target(next.text, std::nullopt, next.place)) {
        continue;
      }
      if (const auto meant = slip_for(name, sources); meant && std::ranges::count(context_.final_states, name) == 0) {
        throw InputError(next.place,
                         quoted_text(name) + " is not a state that any row of " + table_.name + " starts from",
                         "did you mean " + quoted_text(*meant) + "? If it is a final state, list it in Machines");
      }
      if (contains(name, ".")) paths.push_back({{name, next.place}});
      add_paths(contains(name, ".") ? paths : std::vector<std::vector<Text>>{{{name, next.place}}});
    }
    if (table_.states.size() == 0)
      throw InputError(table_.place, "the table " + quoted_text(table_.name) + " names no state");
    table_.states.number_leaves();
  }

  // A state that nothing leads to, and that is nearly the name of one that something does, is a slip.
  void refuse_slips_in_sources() const {
    std::set<StateId> targets{table_.states.default_leaf(std::nullopt)};
    for (const auto& [key, cell] : table_.cells) {
      for (const AlternativeText& alternative : cell.alternatives) {
        if (alternative.target) targets.insert(table_.states.default_leaf(alternative.target));
      }
    }
    std::vector<std::string> names;
    names.reserve(targets.size());
    for (const StateId target : targets) names.push_back(table_.states[target].name);
    for (const StateId leaf : table_.states.leaves()) {
      context_.budget->check();
      const StateTree::State& state = table_.states[leaf];
      if (const auto meant = targets.contains(leaf) ? std::nullopt : slip_for(state.name, names)) {
        throw InputError(state.place, "no row leads to " + quoted_text(state.name),
                         "did you mean " + quoted_text(*meant) + "?");
      }
    }
  }

  void add_transition(const Row& row) {
    context_.budget->check();
    const auto [name, guard] = split_event_label(row.event.text);
    const std::size_t event = table_.event({name, row.event.place});
    std::vector<StateId> sources;
    for (const Text& source : sources_of(row)) {
      const auto whole = table_.states.find(single_line(source.text));
      sources.push_back(
          whole ? *whole : table_.states.require({names_in_label(source.text).front(), source.place}, table_.name));
    }
    if (names_all_states(row.state.text)) sources = table_.states.leaves();
    for (const StateId source : sources) {
      AlternativeText alternative = reaction(row, source);
      add_guard(alternative.guard, guard);
      CellText& cell = table_.cells.try_emplace({source, event}, CellText{{}, alternative.place}).first->second;
      if (has_reaction(row.number)) cell.alternatives.push_back(std::move(alternative));
    }
  }

  AlternativeText reaction(const Row& row, StateId source) {
    AlternativeText alternative{.place = sheet_.place(row.number, columns_.next_state.value_or(columns_.event))};
    for (const int column : columns_.guards) {
      const Text guard = sheet_.take(row.number, column);
      if (!is_nothing(guard.text)) alternative.place = guard.place;
      add_guard(alternative.guard, guard.text);
    }
    std::optional<Outcome> mark;
    for (const int column : columns_.actions) {
      const Text cell = sheet_.take(row.number, column);
      if (!cell.text.empty()) alternative.place = cell.place;
      if (const auto own = cell.text.empty() ? std::nullopt : table_.marks.read(cell.text, cell.place)) {
        mark = own;
      } else {
        std::string_view actions = cell.text;
        if (actions.starts_with('[')) take_guards(actions, alternative.guard, cell.place);
        std::ranges::move(split_actions(actions), std::back_inserter(alternative.actions));
      }
    }
    const Text next = next_state_of(row);
    const bool has_next = !is_nothing(next.text);
    alternative.target = has_next ? reader_.find_target(next.text, source, next.place) : std::nullopt;
    alternative.stays = says_stay(next.text) && (!alternative.target || alternative.target == source);
    if (alternative.stays) alternative.target.reset();
    if (!next.text.empty() && !alternative.target && !alternative.stays) {
      const auto own = table_.marks.read(next.text, next.place);
      if (!own && has_next) reader_.unknown_target(next.text, next.place);
      if (!mark || own == Outcome::impossible || own == Outcome::defer) mark = own.value_or(Outcome::ignore);
    }
    // Beside a real action or target, "/", "-" and "N/A" say only that their own column is empty.
    const bool does_something = alternative.target || alternative.stays || !alternative.actions.empty();
    if (does_something && mark == Outcome::defer)
      throw InputError(alternative.place, "'defer' cannot be combined with actions or a target");
    if (does_something && mark == Outcome::impossible && !is_not_applicable(row)) {
      throw InputError(alternative.place,
                       "the row says that the event cannot happen, but also has an action or a target",
                       "remove one of them");
    }
    if (!does_something) alternative.outcome = mark.value_or(Outcome::step);
    return alternative;
  }

  [[nodiscard]] bool is_not_applicable(const Row& row) const {
    for (int column = 0; column < sheet_.columns(); ++column) {
      if (lower_ascii(sheet_.text(row.number, column)) == "n/a") return true;
    }
    return false;
  }

  const Sheet& sheet_;
  int header_;
  ListColumns columns_;
  const LayoutContext& context_;
  MachineTable table_;
  LineReader reader_;
  std::vector<Row> rows_;
};

}  // namespace

std::optional<ListColumns> list_columns(const Sheet& sheet, int row) {
  ListColumns columns;
  std::optional<int> state;
  std::optional<int> event;
  for (int column = 0; column < sheet.columns(); ++column) {
    if (column > 0 && sheet.identity(row, column) >= 0 &&
        sheet.identity(row, column) == sheet.identity(row, column - 1))
      continue;
    const Heading heading = heading_of(sheet.text(row, column));
    if (heading == Heading::state && !state) {
      state = column;
    } else if (heading == Heading::event && !event) {
      event = column;
    } else if ((heading == Heading::next_state || (heading == Heading::state && event)) && !columns.next_state) {
      columns.next_state = column;
    } else if (heading == Heading::guard || heading == Heading::action) {
      (heading == Heading::guard ? columns.guards : columns.actions).push_back(column);
    } else if (heading != Heading::remark && heading != Heading::number) {
      columns.unknown.push_back(column);
    }
  }
  if (!state || !event || (!columns.next_state && columns.actions.empty())) return std::nullopt;
  columns.state = *state;
  columns.event = *event;
  return columns;
}

std::optional<MachineTable> read_transition_list(const Sheet& sheet, const LayoutContext& context) {
  constexpr int most_rows_above = 100;
  for (int row = 0; row < std::min(sheet.rows(), most_rows_above); ++row) {
    if (auto columns = list_columns(sheet, row)) return ListReader(sheet, row, std::move(*columns), context).read();
  }
  return std::nullopt;
}

}  // namespace hanrei::tables

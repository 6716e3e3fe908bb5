#include "notations/tables/layout/matrix_frame.hpp"

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr int most_rows_above = 100;
constexpr int most_label_columns = 8;

using NameSet = std::unordered_set<std::string>;

bool is_reaction(std::string_view text) {
  return !text.empty() && !is_dash(text) && heading_of(text) == Heading::none &&
         (usual_mark(text) || has_arrow(text) || is_send_shaped(text) || assigned_name(text));
}

NameSet names_of(const std::vector<AxisEntry>& entries) {
  NameSet names;
  for (const AxisEntry& entry : entries) {
    names.insert(entry.aliases.begin(), entry.aliases.end());
    std::string qualified;
    for (const Text& label : entry.path) {
      for (const std::string& name : names_in_label(label.text)) names.insert(name);
      names.insert(qualified += (qualified.empty() ? "" : ".") + label.text);
      if (const std::size_t cut = label.text.find_last_of("./"); cut != std::string::npos) {
        names.insert({label.text.substr(0, cut), label.text.substr(cut + 1)});
      }
    }
  }
  return names;
}

// How many cells of a body are of each kind.
struct Evidence {
  int filled = 0;
  int marks = 0;
  int reactions = 0;
  int code = 0;
  int naming_columns = 0;
  int naming_rows = 0;
  int naming_with_arrow = 0;

  [[nodiscard]] int naming() const { return std::max(naming_columns, naming_rows); }
};

class FrameFinder {
 public:
  FrameFinder(const Sheet& sheet, const LayoutContext& context) : sheet_(sheet), context_(context) {
    for (int row = 0; row < sheet.rows(); ++row) {
      context.budget->check();
      for (int column = 0; column < sheet.columns(); ++column) {
        const std::string& text = sheet.text(row, column);
        if (text.empty() || text.size() > Sheet::longest_cell) continue;
        const auto [entry, is_new] = traits_.try_emplace(text);
        if (is_new) entry->second = {is_reaction(text), possible_targets(text)};
        if (entry->second.is_reaction || (!is_new && entry->second.identity != sheet.identity(row, column))) {
          mentioned_.insert(entry->second.targets.begin(), entry->second.targets.end());
        }
        entry->second.identity = sheet.identity(row, column);
      }
    }
  }

  std::optional<MatrixFrame> find() {
    std::optional<MatrixFrame> best;
    Evidence best_evidence;
    int best_score = 0;
    for (int row = 1; row < std::min(sheet_.rows(), most_rows_above); ++row) {
      for (int column = 1; column < std::min(sheet_.columns(), most_label_columns); ++column) {
        auto frame = frame_at(row, column);
        if (!frame) continue;
        const Evidence evidence = weigh(*frame, [](int, int) { return true; });
        const int score = evidence.reactions + evidence.marks + (2 * evidence.naming()) - doubt(*frame) +
                          (corner_orientation(*frame) ? 2 : 0);
        if (best && (score <= best_score || (is_machine(*best, best_evidence) && gives_up_cells(*best, row, column))))
          continue;
        best = std::move(frame);
        best_evidence = evidence;
        best_score = score;
      }
      // A body cannot begin below a row that is already part of one.
      if (best && is_machine(*best, best_evidence) && row >= best->columns.first_body + 3) break;
    }
    if (!best) return std::nullopt;
    best->cells_hold_events = best_evidence.naming() == 0 && is_state_by_state(*best);
    if (!best->cells_hold_events && !is_machine(*best, best_evidence)) return std::nullopt;
    best->orientation = orientation_of(*best, best_evidence);
    return best;
  }

 private:
  struct Traits {
    bool is_reaction = false;
    std::vector<std::string_view> targets;
    int identity = 0;
  };

  [[nodiscard]] const Traits& traits_of(const std::string& text) const {
    static const Traits blank;
    const auto entry = traits_.find(text);
    return entry == traits_.end() ? blank : entry->second;
  }

  // The frame whose body starts at this cell, if the cells beside it can be labels.
  [[nodiscard]] std::optional<MatrixFrame> frame_at(int row, int column) const {
    MatrixFrame frame{{&sheet_, false, 0, column}, {&sheet_, true, top_of_header(row, column), row}};
    if (!starts_body(frame.rows, row) || !starts_body(frame.columns, column)) return std::nullopt;
    context_.budget->check();
    select_lines(frame.columns, column);
    select_lines(frame.rows, row, frame.columns.lines);
    frame.row_entries = read_entries(frame.rows);
    frame.column_entries = read_entries(frame.columns);
    if (frame.row_entries.empty() || frame.column_entries.empty()) return std::nullopt;
    return frame;
  }

  // Rows above the last header row are parents or IDs, unless they start in the margin as a title does.
  [[nodiscard]] int top_of_header(int row, int column) const {
    int top = row - 1;
    for (; top > 0 && !sheet_.gap_before_row(top); --top) {
      bool has_label = false;
      for (int at = 0; at < sheet_.columns(); ++at) {
        const std::string& text = sheet_.text(top - 1, at);
        if (at >= column) has_label |= !text.empty();
        const bool is_corner = text.empty() || heading_of(text) != Heading::none ||
                               sheet_.identity(top - 1, at) == sheet_.identity(top, at);
        if ((at < column && !is_corner && !is_markdown_header(top - 1)) || traits_of(text).is_reaction) return top;
      }
      if (!has_label) break;
    }
    return top;
  }

  [[nodiscard]] bool is_markdown_header(int row) const { return row == 0 && sheet_.place(0, 0).column > 0; }

  // The first line of a body has a label of its own, which is not just a heading for the labels across it.
  [[nodiscard]] bool starts_body(const Axis& axis, int line) const {
    for (int at = axis.first_body - 1; at >= axis.first_label; --at) {
      const std::string& label = axis.text(line, at);
      if (label.empty() || axis.identity(line, at) == axis.identity(line - 1, at)) continue;
      if (axis.identity(line, at) == axis.identity(line, axis.first_body)) return false;
      if (heading_of(label) == Heading::none) return true;
      const bool is_sub_label = heading_of(label) == Heading::action || heading_of(label) == Heading::next_state;
      if (!is_sub_label) return heading_of(label) != Heading::guard && has_reaction(axis, line);
    }
    return false;
  }

  [[nodiscard]] bool has_reaction(const Axis& axis, int line) const {
    for (int at = axis.first_body; at < axis.length(); ++at) {
      if (traits_of(axis.text(line, at)).is_reaction) return true;
    }
    return false;
  }

  struct LineFacts {
    std::string_view label;  // the innermost
    bool has_evidence = false;
    bool is_aside = false;  // a note, a divider, a line of a legend or a repeated header
  };

  [[nodiscard]] LineFacts facts_of(const Axis& axis, int line, const std::vector<int>& across) const {
    LineFacts facts;
    const int header = axis.lines.empty() ? -1 : axis.lines.front() - 1;
    bool repeats_header = header >= 0;
    for (int at = axis.first_label; at < axis.first_body; ++at) {
      const std::string& label = axis.text(line, at);
      if (!label.empty()) facts.label = label;
      facts.is_aside |=
          is_annotation(label) || (!label.empty() && axis.identity(line, at) == axis.identity(line, axis.first_body));
      repeats_header = repeats_header && label == axis.text(header, at);
    }
    std::vector<const std::string*> filled;
    bool has_reactions = false;
    for (const int at : across) {
      const std::string& text = axis.text(line, at);
      repeats_header = repeats_header && text == axis.text(header, at);
      if (text.empty() || (!filled.empty() && filled.back() == &text)) continue;
      filled.push_back(&text);
      has_reactions |= traits_of(text).is_reaction;
      facts.has_evidence |= has_reactions || is_dash(text) || mentioned_.contains(text);
    }
    const bool explains_mark =
        filled.size() == 1 && usual_mark(facts.label) && Marks().learn(facts.label, *filled.front());
    const bool is_remark = heading_of(facts.label) == Heading::remark && !mentioned_.contains(facts.label);
    facts.is_aside |=
        repeats_header || is_remark || (explains_mark && header >= 0) || (filled.empty() && Marks().learn(facts.label));
    facts.has_evidence |= std::ranges::any_of(names_in_label(facts.label), [&](const std::string& name) {
      return mentioned_.contains(name) && !parse_integer(name);
    });
    return facts;
  }

  // A blank line does not end a table: what follows belongs to it if it looks as if it does.
  void select_lines(Axis& axis, int first, std::vector<int> across = {}) const {
    for (int at = axis.first_body; axis.is_columns && at < axis.length(); ++at) across.push_back(at);
    for (int start = first, end = first; start < axis.line_count(); start = end) {
      while (end < axis.line_count() && (end == start || !axis.gap_before(end))) ++end;
      const std::size_t before = axis.lines.size();
      bool belongs = start == first;
      for (int line = start; line < end; ++line) {
        const LineFacts facts = facts_of(axis, line, across);
        if (is_legend_title(facts.label) ||
            (start > first && is_start_label(facts.label) && !has_many_cells(axis, line, across)))
          break;
        const bool continues_row = !axis.is_columns && facts.has_evidence && !axis.lines.empty() &&
                                   axis.lines.back() + 1 == line && line > start;
        if (facts.is_aside || (facts.label.empty() && !continues_row)) continue;
        axis.lines.push_back(line);
        belongs |= facts.has_evidence && !facts.label.empty() && !usual_mark(facts.label);
      }
      if (!belongs) axis.lines.resize(before);
    }
  }

  static bool has_many_cells(const Axis& axis, int line, const std::vector<int>& across) {
    return std::ranges::count_if(across, [&](int at) { return !axis.text(line, at).empty(); }) > 1;
  }

  // Would a body that starts here leave out lines of this frame that are plainly cells, and not labels?
  [[nodiscard]] bool gives_up_cells(const MatrixFrame& frame, int first_row, int first_column) const {
    const Evidence lost = weigh(frame, [&](int row, int column) { return row < first_row || column < first_column; });
    return lost.reactions > 0 || (lost.naming() > 0 && 2 * (lost.naming() + lost.marks) >= lost.filled);
  }

  [[nodiscard]] Evidence weigh(const MatrixFrame& frame, const std::function<bool(int, int)>& counts) const {
    const NameSet column_names = names_of(frame.column_entries);
    const NameSet row_names = names_of(frame.row_entries);
    Evidence evidence;
    for (const int row : frame.rows.lines) {
      context_.budget->check();
      for (const int column : frame.columns.lines) {
        const std::string& text = sheet_.text(row, column);
        if (text.empty() || !counts(row, column)) continue;
        const Traits& traits = traits_of(text);
        const auto names_one_of = [&](const NameSet& names) {
          return std::ranges::any_of(traits.targets,
                                     [&](std::string_view name) { return names.contains(std::string(name)); });
        };
        const bool names_column = names_one_of(column_names);
        const bool names_row = names_one_of(row_names);
        const auto assigned = assigned_name(text);
        ++evidence.filled;
        evidence.marks += context_.marks.meaning(text) ? 1 : 0;
        evidence.reactions += traits.is_reaction ? 1 : 0;
        evidence.code +=
            is_unmistakable_code(text) || (assigned && context_.variables.contains(std::string(*assigned))) ? 1 : 0;
        evidence.naming_columns += names_column ? 1 : 0;
        evidence.naming_rows += names_row ? 1 : 0;
        evidence.naming_with_arrow += (names_column || names_row) && has_arrow(text) ? 1 : 0;
      }
    }
    return evidence;
  }

  // Counts against a frame: labels that are really cells, or a first line of the body that is really labels.
  [[nodiscard]] int doubt(const MatrixFrame& frame) const {
    int sum = 0;
    for (const auto& [axis, other] : {std::pair{&frame.rows, &frame.columns}, std::pair{&frame.columns, &frame.rows}}) {
      const int innermost = axis->first_body - 1;
      for (const int line : axis->lines) sum += traits_of(axis->text(line, innermost)).is_reaction ? 2 : 0;
      const bool only_ids = std::ranges::all_of(axis->lines, [&](int line) {
        return axis->text(line, innermost).empty() || is_id(axis->text(line, innermost));
      });
      const bool first_is_bare = std::ranges::none_of(axis->lines, [&](int line) {
        const std::string& text = axis->text(line, other->lines.front());
        return traits_of(text).is_reaction || usual_mark(text) || is_id(text);
      });
      sum += only_ids && first_is_bare ? 3 : 0;
    }
    return sum;
  }

  // What the headings in and around the corner say. In "event \ state", the first word is for the rows.
  [[nodiscard]] std::optional<Orientation> corner_orientation(const MatrixFrame& frame) const {
    const auto rows_hold = [](bool states) { return states ? Orientation::states_down : Orientation::states_across; };
    for (int row = frame.columns.first_body - 1; row >= frame.columns.first_label; --row) {
      for (int column = frame.rows.first_body - 1; column >= 0; --column) {
        const std::string text = lower_ascii(sheet_.text(row, column));
        const Heading heading = heading_of(text);
        if (heading == Heading::state || heading == Heading::event) return rows_hold(heading == Heading::state);
        if (heading != Heading::both) continue;
        const auto first_of = [&](Words words) {
          std::size_t first = std::string::npos;
          for (const std::string_view word : words) first = std::min(first, text.find(word));
          return first;
        };
        return rows_hold(first_of({"state", "状態", "ステート"}) <
                         first_of({"event", "trigger", "input", "action", "イベント", "事象", "要因", "トリガ", "入力",
                                   "アクション"}));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool corner_has(const MatrixFrame& frame, const std::function<bool(const std::string&)>& test) const {
    for (int row = frame.columns.first_label; row < frame.columns.first_body; ++row) {
      for (int column = 0; column <= frame.rows.first_body; ++column) {
        if (test(sheet_.text(row, column))) return true;
      }
    }
    return false;
  }

  // Crosses and circles alone would make a machine of any checklist.
  [[nodiscard]] bool is_machine(const MatrixFrame& frame, const Evidence& evidence) const {
    return context_.orientation || evidence.code > 0 || evidence.naming_with_arrow > 0 ||
           (evidence.naming() > 0 && 2 * (evidence.naming() + evidence.marks) > evidence.filled) ||
           corner_has(frame, [](const std::string& text) { return heading_of(text) == Heading::both; });
  }

  [[nodiscard]] bool is_state_by_state(const MatrixFrame& frame) const {
    const NameSet row_names = names_of(frame.row_entries);
    const auto is_row = [&](const AxisEntry& entry) { return row_names.contains(single_line(entry.path.back().text)); };
    return 2 * std::ranges::count_if(frame.column_entries, is_row) > std::ssize(frame.column_entries) &&
           corner_has(frame, [](const std::string& text) {
             return contains_any(lower_ascii(text), {"state", "from", "状態", "遷移"});
           });
  }

  [[nodiscard]] Orientation orientation_of(const MatrixFrame& frame, const Evidence& evidence) const {
    if (frame.cells_hold_events) return Orientation::states_down;
    if (context_.orientation) return *context_.orientation;
    if (evidence.naming_columns != evidence.naming_rows) {
      return evidence.naming_columns > evidence.naming_rows ? Orientation::states_across : Orientation::states_down;
    }
    if (const auto stated = corner_orientation(frame)) return *stated;
    if (evidence.naming() == 0 && frame.column_entries.size() == 1) return Orientation::states_across;
    if (evidence.naming() == 0 && frame.row_entries.size() == 1) return Orientation::states_down;
    throw InputError(sheet_.place(frame.columns.first_body - 1, frame.rows.first_body - 1),
                     "cannot tell whether the states of " + quoted_text(sheet_.name()) + " run across or down",
                     "write 'event \\ state' or 'state \\ event' in the corner");
  }

  const Sheet& sheet_;
  const LayoutContext& context_;
  std::unordered_map<std::string_view, Traits> traits_;
  std::unordered_set<std::string_view> mentioned_;  // as a target, or in more than one cell
};

}  // namespace

std::optional<MatrixFrame> find_matrix(const Sheet& sheet, const LayoutContext& context) {
  return FrameFinder(sheet, context).find();
}

}  // namespace hanrei::tables

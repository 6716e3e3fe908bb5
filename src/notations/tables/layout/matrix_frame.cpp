#include "notations/tables/layout/matrix_frame.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/cell_survey.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr int most_rows_above = 100;
constexpr int most_label_columns = 8;
constexpr int most_header_rows = 4;  // that can be taken for the start of a body

using NameSet = std::set<std::string, std::less<>>;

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
  std::erase_if(names, [](const std::string& name) {
    return name.empty() || is_dash(name) ||
           (first_character_length(name) == name.size() && word_character_length(name) == 0);
  });
  return names;
}

// How many cells of a body are of each kind.
struct Evidence {
  int filled = 0;
  int marks = 0;
  int reactions = 0;
  int led = 0;   // by an arrow or a guard, or a phrase of the Glossary
  int sure = 0;  // code, or an arrow to a label
  int naming_columns = 0;
  int naming_rows = 0;
  int numbers = 0;  // of those, numbers and dates, which may name a numbered row by chance

  [[nodiscard]] int naming() const { return std::max(naming_columns, naming_rows); }
  // Crosses and circles alone would make a machine of any checklist.
  [[nodiscard]] bool is_mostly_cells() const {
    if (led == 0 && naming() <= numbers) return naming() > 0 && naming() + marks >= filled;
    return 2 * (naming() + led + marks) >= filled;
  }
};

struct Candidate {
  MatrixFrame frame;
  Evidence evidence;
  int odd_labels = 0;     // that look like cells or like a corner
  int numbered_axes = 0;  // whose names may be the first line of the body
  bool is_machine = false;
};

// What a corner such as "event \ state" says: its first word is for the rows.
Orientation orientation_in(const std::string& corner) {
  const auto first_of = [&](Words words) {
    std::size_t first = std::string::npos;
    for (const std::string_view word : words) first = std::min(first, corner.find(word));
    return first;
  };
  const std::size_t event =
      first_of({"event", "trigger", "input", "action", "イベント", "事象", "要因", "トリガ", "入力", "アクション"});
  return first_of({"state", "状態", "ステート"}) < event ? Orientation::states_down : Orientation::states_across;
}

class FrameFinder {
 public:
  FrameFinder(const Sheet& sheet, const LayoutContext& context)
      : sheet_(sheet), context_(context), survey_(sheet, context) {}

  [[nodiscard]] std::optional<MatrixFrame> find() const {
    std::optional<Candidate> best;
    for (int row = 1; row < std::min(sheet_.rows(), most_rows_above); ++row) {
      for (int column = 1; column < std::min(sheet_.columns(), most_label_columns); ++column) {
        if (best && !may_give_up(*best, row, column)) continue;
        auto candidate = candidate_at(row, column);
        if (candidate && candidate->is_machine && (!best || is_better(*candidate, *best))) best = std::move(candidate);
      }
    }
    if (!best) return std::nullopt;
    best->frame.orientation = orientation_of(best->frame, best->evidence);
    return std::move(best->frame);
  }

 private:
  // The first frame that makes a machine stands, unless something is wrong with it that a later one mends.
  [[nodiscard]] bool is_better(const Candidate& later, const Candidate& first) const {
    if (later.odd_labels != first.odd_labels) return later.odd_labels < first.odd_labels;
    const Evidence& a = later.evidence;
    const Evidence& b = first.evidence;
    // A block of authors and dates above a table can pass for a header, but seldom has as many columns.
    const bool starts_afresh =
        sheet_.gap_before_row(later.frame.columns.first_label) ||
        heading_of(sheet_.text(later.frame.rows.header, later.frame.columns.header)) != Heading::none;
    const bool is_wider = starts_afresh && later.frame.columns.first_label > first.frame.rows.header &&
                          later.frame.column_entries.size() > first.frame.column_entries.size();
    return (later.numbered_axes < first.numbered_axes && a.naming() >= b.naming() - b.numbers) ||
           (b.naming() == 0 && a.sure > b.sure) || is_wider;
  }

  // A body that starts here would leave out lines of the frame. They must not be plainly cells.
  [[nodiscard]] bool may_give_up(const Candidate& best, int first_row, int first_column) const {
    if (best.frame.cells_hold_events) return false;
    const auto& rows = best.frame.rows.lines;
    if (best.odd_labels == 0 && std::ranges::lower_bound(rows, first_row) - rows.begin() > most_header_rows)
      return false;
    const auto are_labels = [&](const std::function<bool(int, int)>& is_lost) {
      const Evidence lost = weigh(best.frame, is_lost);
      return lost.reactions == 0 && (best.odd_labels > 0 || !lost.is_mostly_cells());
    };
    return are_labels([&](int row, int) { return row < first_row; }) &&
           are_labels([&](int, int column) { return column < first_column; });
  }

  // Text in the corner that is no heading may be a state or an event, and its line part of the body. Then the line
  // after the header must have a label further out too, if any line has.
  [[nodiscard]] bool can_start(Axis axis) const {
    if (!survey_.starts_body(axis)) return false;
    while (--axis.first_body > axis.first_label) {
      const std::string& corner = axis.text(axis.header, axis.first_body);
      if (corner.empty() || heading_of(corner) != Heading::none) continue;
      bool has_outer_labels = false;
      for (int line = axis.header + 1; line < axis.line_count(); ++line)
        has_outer_labels |= !axis.text(line, axis.first_body - 1).empty();
      if (has_outer_labels && !survey_.starts_body(axis)) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<Candidate> candidate_at(int row, int column) const {
    MatrixFrame frame{{&sheet_, false, 0, column, row - 1},
                      {&sheet_, true, top_of_header(row, column), row, column - 1}};
    if (!can_start(frame.rows) || !can_start(frame.columns)) return std::nullopt;
    context_.budget->check();
    std::vector<int> below(sheet_.rows() - row);
    std::iota(below.begin(), below.end(), row);
    frame.columns.lines = survey_.body_lines(frame.columns, below);
    frame.rows.lines = survey_.body_lines(frame.rows, frame.columns.lines);
    frame.row_entries = read_entries(frame.rows);
    frame.column_entries = read_entries(frame.columns);
    if (frame.row_entries.empty() || frame.column_entries.empty()) return std::nullopt;
    const Evidence evidence = weigh(frame, [](int, int) { return true; });
    frame.cells_hold_events = evidence.naming() == 0 && is_state_by_state(frame);
    const bool is_named = corner_has(frame, [](const std::string& text) { return heading_of(text) == Heading::both; });
    const bool is_machine =
        context_.orientation || is_named || frame.cells_hold_events || evidence.sure > 0 || evidence.is_mostly_cells();
    const int odd_labels = count_odd_labels(frame.rows) + count_odd_labels(frame.columns);
    const int numbered_axes = (is_numbered(frame.row_entries) ? 1 : 0) + (is_numbered(frame.column_entries) ? 1 : 0);
    return Candidate{std::move(frame), evidence, odd_labels, numbered_axes, is_machine};
  }

  // Rows above the last header row are parents or IDs, unless they start in the margin as a title does.
  [[nodiscard]] int top_of_header(int row, int column) const {
    int top = row - 1;
    for (; top > 0 && !sheet_.gap_before_row(top); --top) {
      bool has_label = false;
      for (int at = 0; at < sheet_.columns(); ++at) {
        const std::string& text = sheet_.text(top - 1, at);
        has_label |= at >= column && !text.empty();
        const bool is_corner = text.empty() || parse_integer(text) || heading_of(text) != Heading::none ||
                               sheet_.identity(top - 1, at) == sheet_.identity(top, at);
        if ((at < column && !is_corner && !sheet_.has_no_margin) || survey_.of(text).is_reaction) return top;
      }
      if (!has_label) break;
    }
    return top;
  }

  [[nodiscard]] Evidence weigh(const MatrixFrame& frame, const std::function<bool(int, int)>& counts) const {
    const NameSet column_names = names_of(frame.column_entries);
    const NameSet row_names = names_of(frame.row_entries);
    Evidence evidence;
    for (const int row : frame.rows.lines) {
      context_.budget->check();
      for (const int column : frame.columns.lines) {
        const std::string& text = sheet_.text(row, column);
        if (!text.empty() && counts(row, column)) count(text, column_names, row_names, evidence);
      }
    }
    return evidence;
  }

  void count(const std::string& text, const NameSet& column_names, const NameSet& row_names, Evidence& evidence) const {
    const CellSurvey::Looks& looks = survey_.of(text);
    const auto names_one_of = [&](const NameSet& names) {
      return std::ranges::any_of(looks.targets, [&](std::string_view name) { return names.contains(name); });
    };
    const bool names_column = names_one_of(column_names);
    const bool names_row = names_one_of(row_names);
    const bool is_code = is_unmistakable_code(text, context_.variables);
    const bool is_led = has_arrow(text) && (is_guard_shaped(text) || text.starts_with("→"));
    ++evidence.filled;
    evidence.marks += context_.marks.meaning(text) ? 1 : 0;
    evidence.reactions += looks.is_reaction ? 1 : 0;
    evidence.led += is_led || context_.phrases.contains(text) ? 1 : 0;
    evidence.sure += is_code || ((names_column || names_row) && has_arrow(text)) ? 1 : 0;
    evidence.naming_columns += names_column ? 1 : 0;
    evidence.naming_rows += names_row ? 1 : 0;
    evidence.numbers +=
        (names_column || names_row) && text.find_first_not_of("0123456789/.-") == std::string::npos ? 1 : 0;
  }

  [[nodiscard]] int count_odd_labels(const Axis& axis) const {
    int count = 0;
    for (const int line : axis.lines) {
      for (int at = axis.first_label; at < axis.first_body; ++at) {
        count +=
            survey_.of(axis.text(line, at)).is_reaction || heading_of(axis.text(line, at)) == Heading::both ? 1 : 0;
      }
    }
    return count;
  }

  static bool is_numbered(const std::vector<AxisEntry>& entries) {
    return std::ranges::all_of(
        entries, [](const AxisEntry& entry) { return parse_integer(entry.path.back().text).has_value(); });
  }

  [[nodiscard]] std::optional<Orientation> corner_orientation(const MatrixFrame& frame) const {
    for (int row = frame.rows.header; row >= frame.columns.first_label; --row) {
      for (int column = frame.columns.header; column >= 0; --column) {
        const std::string text = lower_ascii(sheet_.text(row, column));
        const Heading heading = heading_of(text);
        if (heading == Heading::both) return orientation_in(text);
        if (heading == Heading::state) return Orientation::states_down;
        if (heading == Heading::event) return Orientation::states_across;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool corner_has(const MatrixFrame& frame, const std::function<bool(const std::string&)>& test) const {
    for (int row = frame.columns.first_label; row <= frame.rows.header; ++row) {
      for (int column = 0; column <= frame.rows.first_body; ++column) {
        if (test(sheet_.text(row, column))) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool is_state_by_state(const MatrixFrame& frame) const {
    const NameSet row_names = names_of(frame.row_entries);
    const auto is_row = [&](const AxisEntry& entry) { return row_names.contains(single_line(entry.path.back().text)); };
    const auto speaks_of_states = [](const std::string& text) {
      return heading_of(text) != Heading::both && contains_any(lower_ascii(text), {"state", "from", "状態", "遷移"});
    };
    return 2 * std::ranges::count_if(frame.column_entries, is_row) > std::ssize(frame.column_entries) &&
           corner_has(frame, speaks_of_states);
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
    throw InputError(sheet_.place(frame.rows.header, frame.columns.header),
                     "cannot tell whether the states of " + quoted_text(sheet_.name()) + " run across or down",
                     "write 'event \\ state' or 'state \\ event' in the corner");
  }

  const Sheet& sheet_;
  const LayoutContext& context_;
  CellSurvey survey_;
};

}  // namespace

std::optional<MatrixFrame> find_matrix(const Sheet& sheet, const LayoutContext& context) {
  return FrameFinder(sheet, context).find();
}

}  // namespace hanrei::tables

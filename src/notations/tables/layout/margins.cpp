#include "notations/tables/layout/margins.hpp"

#include <algorithm>
#include <utility>

#include "notations/tables/layout/cell_reader.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Row = std::vector<Text>;

// The filled cells of a row that lie outside the table.
Row margin_of(const Sheet& sheet, int row, const std::function<bool(int, int)>& is_inside) {
  Row cells;
  for (int column = 0; row < sheet.rows() && column < sheet.columns(); ++column) {
    const bool repeats = column > 0 && sheet.identity(row, column) == sheet.identity(row, column - 1);
    if (sheet.text(row, column).empty() || repeats || is_inside(row, column)) continue;
    cells.push_back({sheet.text(row, column), sheet.place(row, column)});
  }
  return cells;
}

// Takes the entries of a legend out of the row.
void learn_marks(Row& cells, bool in_legend, Marks& marks) {
  Row rest;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i + 1 < cells.size() && marks.learn(cells[i].text, cells[i + 1].text)) {
      ++i;
    } else if (!marks.learn(cells[i].text, in_legend)) {
      if (in_legend && is_dash(cells[i].text) && i + 1 < cells.size()) marks.leave_unclear(cells[i + 1].text);
      rest.push_back(cells[i]);
    }
  }
  cells = std::move(rest);
}

class MarginReader {
 public:
  MarginReader(MachineTable& table, const LayoutContext& context)
      : table_(table), context_(context), cells_(table, context) {}

  void read_remark(const Text& remark) {
    if (!table_.marks.learn(remark.text, false)) take_labelled_start(remark);
  }

  void read_row(Row cells, bool after_gap) {
    if (after_gap) in_legend_ = false;
    in_legend_ |= std::ranges::any_of(cells, is_legend_title, &Text::text);
    learn_marks(cells, in_legend_, table_.marks);
    for (const Text& cell : cells) {
      const bool is_start =
          (std::exchange(expects_start_, is_start_label(cell.text)) && take_start(cell)) || take_labelled_start(cell);
      if (!is_start && !in_legend_) refuse_stray_code(cell, context_.variables);
    }
  }

 private:
  // "Initial state: Idle"
  bool take_labelled_start(const Text& line) {
    std::string_view text = line.text;
    remove_prefix(text, {"※", "- ", "* ", "・"});
    const std::size_t colon = text.find_first_of(":=");
    if (colon == std::string_view::npos || !is_start_label(trim(text.substr(0, colon)))) return false;
    const Text name{std::string(trim(text.substr(colon + 1))), line.place};
    if (!name.text.empty() && !take_start(name)) (void)table_.states.require(name, table_.name);
    return true;
  }

  bool take_start(const Text& cell) {
    const auto alternatives = cells_.alternatives(cells_.cut(cell, std::nullopt), true);
    if (alternatives.size() != 1 || !alternatives.front().target || !alternatives.front().guard.empty()) return false;
    table_.start = alternatives.front();
    return true;
  }

  MachineTable& table_;
  const LayoutContext& context_;
  CellReader cells_;
  bool in_legend_ = false;
  bool expects_start_ = false;  // the cell before was a label such as "initial state"
};

}  // namespace

void refuse_stray_code(const Text& text, const std::unordered_set<std::string>& variables) {
  if (is_annotation(text.text)) return;
  const std::string lower = lower_ascii(text.text);
  if (std::string_view rest = lower; remove_prefix(rest, {"always ", "never ", "reachable "})) {
    const std::string subject(trim(std::string_view(text.text).substr(text.text.size() - rest.size())));
    if (contains_any(rest, {"=", "<", ">"}) || variables.contains(subject) ||
        (lower.front() == text.text.front() && !contains(subject, " "))) {
      throw InputError(text.place, "this looks like a property, but is not a row of the Properties table",
                       "put it under the header 'name | property' in a table of that name");
    }
  }
  if (!is_unmistakable_code(text.text, variables)) return;
  throw InputError(text.place, quoted_text(text.text) + " looks like part of a state table, but lies in none",
                   "give it a row and a column with headers that are understood, or start it with ※ if it is a note");
}

void read_margins(const Sheet& sheet, const std::function<bool(int, int)>& is_inside, MachineTable& table,
                  const LayoutContext& context) {
  MarginReader reader(table, context);
  for (const Text& remark : sheet.remarks) reader.read_remark(remark);
  for (int row = 0; row < sheet.rows(); ++row)
    reader.read_row(margin_of(sheet, row, is_inside), sheet.gap_before_row(row));
}

void read_legend(const Sheet& sheet, Marks& marks) {
  for (const Text& remark : sheet.remarks) {
    std::string_view line = remark.text;
    remove_prefix(line, {"- ", "* "});
    marks.learn(line, true);
  }
  for (int row = 0; row < sheet.rows(); ++row) {
    Row cells = margin_of(sheet, row, [](int, int) { return false; });
    learn_marks(cells, true, marks);
  }
}

}  // namespace hanrei::tables

#pragma once

#include "notations/tables/decisions/rule_table.hpp"

// Finding the parts of a decision table on its sheet.
namespace hanrei::tables {

inline constexpr int widest_margin = 20;

// A sheet, turned if need be so that the rules are columns.
struct RuleView {
  const Sheet* sheet;
  bool is_turned;

  [[nodiscard]] int lines() const { return is_turned ? sheet->columns() : sheet->rows(); }
  [[nodiscard]] int columns() const { return is_turned ? sheet->rows() : sheet->columns(); }
  [[nodiscard]] const std::string& text(int line, int at) const {
    return is_turned ? sheet->text(at, line) : sheet->text(line, at);
  }
  [[nodiscard]] int identity(int line, int at) const {
    return is_turned ? sheet->identity(at, line) : sheet->identity(line, at);
  }
  [[nodiscard]] Place place(int line, int at) const {
    return is_turned ? sheet->place(at, line) : sheet->place(line, at);
  }
  [[nodiscard]] Text take(int line, int at) const { return is_turned ? sheet->take(at, line) : sheet->take(line, at); }
  [[nodiscard]] bool gap_before_column(int at) const {
    return is_turned ? sheet->gap_before_row(at) : sheet->gap_before_column(at);
  }
  [[nodiscard]] RuleMark mark(int line, int at) const { return rule_mark(text(line, at)); }
  // Blank, or the rest of a merged cell.
  [[nodiscard]] bool adds_nothing(int line, int at) const {
    return text(line, at).empty() || (at > 0 && identity(line, at) == identity(line, at - 1));
  }
};

// Where the parts of the table lie.
struct RuleFrame {
  RuleView view;
  int first_line = 0;
  int first_stub = 0;
  int first_rule = 0;
  int end_rule = 0;
  std::optional<int> header;  // the line of the rules' names
  std::vector<Band> bands;    // by line; none for one that is no part of the table
  bool has_headings = false;
  Evidence evidence = Evidence::headings;
};

struct MarkCount {
  int answers = 0;  // Y and N
  int ticks = 0;
  int others = 0;

  [[nodiscard]] bool is_blank() const { return answers + ticks + others == 0; }
  [[nodiscard]] bool has_only_marks() const { return others == 0 && answers + ticks > 0; }
};

MarkCount count_marks(const RuleView& view, int line, int first, int end);
std::optional<int> first_rule_name(const RuleView& view, int line, int from);
// In "age, member, action, result", the conditions go by their own names, and the rules follow at once.
bool is_header_of_list(const RuleView& view, int at);
std::optional<RuleFrame> find_rule_frame(const Sheet& sheet);

}  // namespace hanrei::tables

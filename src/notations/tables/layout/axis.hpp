#pragma once

#include <string>
#include <vector>

#include "notations/tables/containers/sheet.hpp"

namespace hanrei::tables {

// A sheet seen by rows or by columns, so that one piece of code reads either axis of a matrix. A line is a row or a
// column; it has labels at the positions [first_label, first_body), and then its body.
struct Axis {
  const Sheet* sheet = nullptr;
  bool is_columns = false;
  int first_label = 0;
  int first_body = 0;
  int header = 0;  // the line before the first, which crosses the labels in the corner
  std::vector<int> lines;

  [[nodiscard]] int line_count() const { return is_columns ? sheet->columns() : sheet->rows(); }
  [[nodiscard]] int length() const { return is_columns ? sheet->rows() : sheet->columns(); }
  [[nodiscard]] const std::string& text(int line, int at) const {
    return is_columns ? sheet->text(at, line) : sheet->text(line, at);
  }
  [[nodiscard]] int identity(int line, int at) const {
    return is_columns ? sheet->identity(at, line) : sheet->identity(line, at);
  }
  [[nodiscard]] Text take(int line, int at) const { return is_columns ? sheet->take(at, line) : sheet->take(line, at); }
  [[nodiscard]] bool gap_before(int line) const {
    return is_columns ? sheet->gap_before_column(line) : sheet->gap_before_row(line);
  }
};

// One state or event, which may take up several lines.
struct AxisEntry {
  std::vector<Text> path;  // outermost first
  std::vector<std::string> aliases;
  std::vector<int> lines;
  std::vector<std::string> guards;  // for each line
  std::vector<bool> has_label;
};

// Reads the labels: which levels are parents, IDs, guards or mere headings, and which lines belong together.
std::vector<AxisEntry> read_entries(const Axis& axis);

}  // namespace hanrei::tables

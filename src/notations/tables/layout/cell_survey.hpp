#pragma once

#include <unordered_map>

#include "notations/tables/layout/axis.hpp"
#include "notations/tables/layout/machine_table.hpp"

namespace hanrei::tables {

// What the cells of a sheet look like, before it is known which of them are labels.
class CellSurvey {
 public:
  struct Looks {
    bool is_reaction = false;  // a mark other than a dash, an arrow, or code: no label looks so
    std::vector<std::string_view> targets;
  };

  CellSurvey(const Sheet& sheet, const LayoutContext& context);

  [[nodiscard]] const Looks& of(const std::string& text) const;
  // Can the body of a matrix start at this line? It needs a label of its own that is not just a heading.
  [[nodiscard]] bool starts_body(const Axis& axis) const;
  // The lines after the header that belong to the table, judged by their cells at the positions `across`.
  [[nodiscard]] std::vector<int> body_lines(const Axis& axis, const std::vector<int>& across) const;

 private:
  struct Line {
    std::string_view label;  // the innermost
    std::vector<const std::string*> cells;
    bool starts_legend = false;
    bool is_aside = false;  // a note, a divider, a line of a legend or a repeated header
  };

  [[nodiscard]] Line read_line(const Axis& axis, int line, const std::vector<int>& across) const;
  [[nodiscard]] bool looks_like_body(const Line& line) const;
  [[nodiscard]] bool is_plain_cell(const std::string& text) const;
  [[nodiscard]] std::vector<int> lines_of_block(const Axis& axis, int start, int end,
                                                const std::vector<int>& across) const;

  const std::unordered_set<std::string>& variables_;
  std::unordered_map<std::string_view, Looks> looks_;
  std::unordered_set<std::string_view> mentioned_;  // as a target, or by more than one cell
};

}  // namespace hanrei::tables

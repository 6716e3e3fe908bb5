#pragma once

#include <optional>

#include "notations/tables/layout/axis.hpp"
#include "notations/tables/layout/machine_table.hpp"

namespace hanrei::tables {

// Where a matrix lies on its sheet, and which way round it is.
struct MatrixFrame {
  Axis rows;
  Axis columns;
  std::vector<AxisEntry> row_entries;
  std::vector<AxisEntry> column_entries;
  Orientation orientation = Orientation::states_across;
  bool cells_hold_events = false;  // states down, next states across
};

// Tries each place where the headers could end, from the top left, and takes the first under which the cells make
// sense.
std::optional<MatrixFrame> find_matrix(const Sheet& sheet, const LayoutContext& context);

}  // namespace hanrei::tables

#pragma once

#include <optional>

#include "notations/tables/containers/sheet.hpp"

namespace hanrei::tables {

// The columns of a table with one transition a row.
struct ListColumns {
  int state = 0;
  int event = 0;
  std::vector<int> guards;
  std::vector<int> actions;
  std::optional<int> next_state;
  std::vector<int> unknown;
};

// Nothing if this row is not the header of such a table.
std::optional<ListColumns> list_columns(const Sheet& sheet, int row);

}  // namespace hanrei::tables

#pragma once

#include "notations/tables/design/symbols.hpp"
#include "notations/tables/layout/reserved_table.hpp"

namespace hanrei::tables {

// Adds the row and its goal. What the goal asks is filled in later, from the System (conflicts/row_check.hpp).
void add_conflict_row(const Record& record, const Scope& scope, Properties& properties);

}  // namespace hanrei::tables

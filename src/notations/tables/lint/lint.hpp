#pragma once

#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// Holes and overlapping guards, cell by cell.
void lint_cells(const Design& design, const Budget& budget, Diagnostics& found);

// Gaps, contradictions and redundant rules in the decision tables.
void lint_rules(const Design& design, const Budget& budget, Diagnostics& found);

// Unreachable and dead-end states and events never sent, taking every guard as possibly true.
void lint_flow(const System& system, const Budget& budget, Diagnostics& found);

}  // namespace hanrei::tables

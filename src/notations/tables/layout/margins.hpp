#pragma once

#include "notations/tables/layout/machine_table.hpp"

namespace hanrei::tables {

// Text that no table took must not be code or a property: dropping it in silence could turn a fault into a proof.
// Throws InputError if it is.
void refuse_stray_code(const Text& text, const std::unordered_set<std::string>& variables);

// Reads what lies around a table whose states are known: a legend, an initial state, and nothing else that matters.
void read_margins(const Sheet& sheet, const std::function<bool(int, int)>& is_inside, MachineTable& table,
                  const LayoutContext& context);

void read_legend(const Sheet& sheet, Marks& marks);

}  // namespace hanrei::tables

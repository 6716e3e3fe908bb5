#pragma once

#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

// A model for SPIN with the same states. What SPIN cannot be made to check is said in `diagnostics`.
std::string to_promela(const TableModel& model, std::span<const engine::Goal> goals, const Budget& budget,
                       Diagnostics& diagnostics);

}  // namespace hanrei::tables

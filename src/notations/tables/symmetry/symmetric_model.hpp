#pragma once

#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

// A model with one state for all those that differ only in the numbers of interchangeable instances. `searched` is
// `base` or a reduction of it, and is given back if there are no such instances. Cycles are not kept.
std::shared_ptr<const engine::Model> with_symmetry(std::shared_ptr<const TableModel> base,
                                                   std::shared_ptr<const engine::Model> searched,
                                                   std::span<const engine::PredicateId> watched, const Budget& budget);

}  // namespace hanrei::tables

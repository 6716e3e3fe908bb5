#pragma once

#include "engine/conflict_site.hpp"
#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

// Gives a guarded::GuardedModel with the same variables.
using Reducer = std::function<std::shared_ptr<const engine::Model>(const std::shared_ptr<const TableModel>& plain,
                                                                   const engine::Demands& demands)>;

// The outcome of a round is what the component has sent to others than its controllers, its actions in prose, its
// state, and the variables that it writes.
engine::ConflictSites conflict_sites_of(const std::shared_ptr<const TableModel>& plain, const Reducer& reduce,
                                        const Budget& budget);

}  // namespace hanrei::tables

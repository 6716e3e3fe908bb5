#pragma once

#include "engine/notation.hpp"
#include "notations/tables/layout/document.hpp"
#include "notations/tables/semantics/system.hpp"

// The steps from files to a design, for the notation and for what builds on tables.
namespace hanrei::tables {

// Throws InputError if it holds no state table and no decision table.
Document load_document(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

// Adds conditions on states to the design's predicates.
std::vector<engine::PredicateId> add_conditions(std::span<const std::string> texts, Design& design);

void lint_system(const System& system, const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::tables

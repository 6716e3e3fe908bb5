#pragma once

#include "notations/tables/design/parser.hpp"

namespace hanrei::tables {

// Reads the text of a property into the goal. Each condition in it is added to `conditions`, and the goal's predicates
// are their positions there, plus one.
void read_statement(const Scope& scope, const Text& statement, engine::Goal& goal, std::vector<Expr>& conditions);

}  // namespace hanrei::tables

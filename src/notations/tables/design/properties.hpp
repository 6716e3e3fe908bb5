#pragma once

#include "notations/tables/design/symbols.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

// The built-in `safety`, then the rows of Properties and of Conflicts.
Properties read_properties(const Document& document, const Scope& scope);

}  // namespace hanrei::tables

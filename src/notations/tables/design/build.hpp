#pragma once

#include "notations/tables/design/design.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

// Resolves and checks a document. Notes on how each table was read go to `diagnostics`.
Design build_design(const Document& document, std::span<const std::string> definitions, const Budget& budget,
                    Diagnostics& diagnostics);

}  // namespace hanrei::tables

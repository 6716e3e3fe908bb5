#pragma once

#include "notations/tables/decisions/parameters.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

// Resolves and checks a document. Notes on how each table was read go to `diagnostics`. `signatures` are those
// of the code that the design is to be compared with.
Design build_design(const Document& document, std::span<const std::string> definitions, const Budget& budget,
                    Diagnostics& diagnostics, const Signatures* signatures = nullptr);

}  // namespace hanrei::tables

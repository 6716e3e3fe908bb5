#pragma once

#include "notations/tables/design/design.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

// The state diagrams, for Graphviz. Guards and actions keep the words of the document.
std::string to_dot(const Document& document, const Design& design);

}  // namespace hanrei::tables

#pragma once

#include "notations/tables/design/design.hpp"

namespace hanrei::tables {

// The state diagrams, for Graphviz. Guards and actions keep the words of the document.
std::string to_dot(const Design& design);

}  // namespace hanrei::tables

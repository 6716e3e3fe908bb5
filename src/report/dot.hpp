#pragma once

#include "engine/original.hpp"

namespace hanrei::report {

// For Graphviz, with a cluster for each.
std::string to_dot(std::span<const engine::Diagram> diagrams);

}  // namespace hanrei::report

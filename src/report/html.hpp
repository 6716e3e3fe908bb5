#pragma once

#include "engine/original.hpp"

namespace hanrei::report {

// One page that needs no other file and no network.
std::string to_html(const engine::Result& result, const engine::Listing& listing,
                    std::span<const engine::Diagram> diagrams, const std::string& title);

}  // namespace hanrei::report

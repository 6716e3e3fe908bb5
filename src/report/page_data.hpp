#pragma once

#include <span>
#include <string>

#include "engine/original.hpp"
#include "engine/result.hpp"

namespace hanrei::report {

// JSON of the type `Report` in page/data.ts.
std::string page_data(const engine::Result& result, const engine::Listing& listing,
                      std::span<const engine::Diagram> diagrams);

}  // namespace hanrei::report

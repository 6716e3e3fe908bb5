#pragma once

#include <ostream>

#include "engine/result.hpp"

namespace hanrei::report {

// One object and a line break.
void write_json(const engine::Result& result, std::ostream& out);

}  // namespace hanrei::report

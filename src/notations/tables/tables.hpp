#pragma once

#include "engine/notation.hpp"

namespace hanrei::tables {

// State-transition tables in workbooks, Markdown and CSV.
const engine::Notation& notation();

}  // namespace hanrei::tables

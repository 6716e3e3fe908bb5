#pragma once

#include <span>

#include "report/terminal.hpp"

namespace hanrei::report {

// Each run as a sequence chart, from the step where they part, side by side if they fit.
void write_sequence_charts(std::span<const engine::TitledTrace> runs, bool shows_shared_steps, const TerminalStyle& style, std::ostream& out);

}  // namespace hanrei::report

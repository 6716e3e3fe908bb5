#pragma once

#include <span>

#include "report/terminal.hpp"

namespace hanrei::report {

// The steps that the runs share, and then the rest of each as a sequence chart, side by side if they fit.
void write_sequence_charts(std::span<const engine::TitledTrace> runs, const TerminalStyle& style, std::ostream& out);

}  // namespace hanrei::report

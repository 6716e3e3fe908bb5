#pragma once

#include <ostream>

#include "engine/result.hpp"

namespace hanrei::report {

struct TerminalStyle {
  bool colour = false;
  bool everything = false;  // otherwise long lists of one kind, and the middle of a long trace, are left out
};

void write_diagnostics(const Diagnostics& diagnostics, const TerminalStyle& style, std::ostream& out);
// Counterexamples, then the verdict on each check, then the figures: what matters most ends up next to the prompt.
void write_checks(const engine::Result& result, const TerminalStyle& style, std::ostream& out);
void write_summary(const engine::Result& result, const TerminalStyle& style, std::ostream& out);

}  // namespace hanrei::report

#pragma once

#include <ostream>

#include "engine/result.hpp"

namespace hanrei::report {

struct TerminalStyle {
  bool colour = false;
  bool everything = false;  // otherwise long lists of one kind, and the middle of a long trace, are left out
};

enum class Ink : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };
std::string inked(std::string_view text, Ink ink, const TerminalStyle& style);

// Diagnostics and faults begin with "file:line:column:", as editors expect.
void write_diagnostics(const Diagnostics& diagnostics, const TerminalStyle& style, std::ostream& out);
void write_fault(const engine::Check& check, const engine::Violation& violation, const TerminalStyle& style,
                 std::ostream& out);
// Each with its trace.
void write_violations(const engine::Check& check, const TerminalStyle& style, std::ostream& out);
// Counterexamples, then the verdict on each check, then the figures: what matters most ends up next to the prompt.
void write_checks(const engine::Result& result, const TerminalStyle& style, std::ostream& out);
void write_exhibits(const engine::Result& result, const TerminalStyle& style, std::ostream& out);
void write_summary(const engine::Result& result, const TerminalStyle& style, std::ostream& out);

}  // namespace hanrei::report

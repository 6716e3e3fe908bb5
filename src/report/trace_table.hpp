#pragma once

#include <span>

#include "report/terminal.hpp"

namespace hanrei::report {

// "x = 1, y = 2", after the head, in lines that fit a terminal.
void write_values(std::string_view head, const std::vector<engine::NamedValue>& values, std::ostream& out);
// They are numbered on from `steps_before`.
void write_steps(const engine::Trace& trace, std::size_t steps_before, const TerminalStyle& style, std::ostream& out);
// With its first and last state.
void write_trace(const engine::Trace& trace, const TerminalStyle& style, std::ostream& out);
// Steps to choose between, each with its parts.
void write_choices(std::span<const std::vector<engine::TraceStep>> choices, const TerminalStyle& style,
                   std::ostream& out);

}  // namespace hanrei::report

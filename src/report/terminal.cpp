#include "report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/sequence_chart.hpp"
#include "report/trace_table.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

using engine::Verdict;

Ink ink_of(Verdict verdict) {
  return verdict == Verdict::holds ? Ink::green : verdict == Verdict::inconclusive ? Ink::yellow : Ink::red;
}

// A fault without a place of its own, such as a deadlock, is put at the step that leads to it.
Place place_of(const engine::Violation& violation) {
  const bool has_steps = violation.trace && !violation.trace->steps.empty();
  return violation.place.file.empty() && has_steps ? violation.trace->steps.back().description.place : violation.place;
}

std::string remark_on(const engine::Check& check) {
  if (check.is_vacuous) return "vacuously";
  if (!check.reason.empty() && check.violations.size() <= 1) return check.reason;
  if (check.witness) return "reached in " + counted(check.witness->steps.size(), "step");
  if (check.violations.size() > 1) return counted(check.violations.size(), "violation");
  return check.violations.empty() ? "" : std::string(name_of(check.violations.front().kind));
}

void write_exhibit(const engine::Exhibit& exhibit, const TerminalStyle& style, std::ostream& out) {
  constexpr std::size_t most_rows = 40;
  constexpr std::size_t widest_column = 60;  // a longer cell pushes the rest of its own row only
  const std::span rows =
      std::span(exhibit.rows).first(style.everything ? exhibit.rows.size() : std::min(exhibit.rows.size(), most_rows));
  std::vector<std::size_t> widths(exhibit.columns.size());
  const auto measure = [&](const std::vector<std::string>& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths.at(i) = std::clamp(display_width(printable(cells[i])), widths.at(i), widest_column);
  };
  const auto line_of = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) line += "  " + padded(printable(cells[i]), widths[i]);
    return line.substr(0, line.find_last_not_of(' ') + 1);
  };
  measure(exhibit.columns);
  for (const auto& row : rows) measure(row.cells);
  out << '\n' << printable(exhibit.title) << '\n' << inked(line_of(exhibit.columns), Ink::faint, style) << '\n';
  for (const auto& [cells, place, tone] : rows) {
    const bool stands_out = tone == engine::Tone::bad || tone == engine::Tone::doubtful;
    out << (stands_out ? inked(line_of(cells), tone == engine::Tone::bad ? Ink::red : Ink::yellow, style)
                       : line_of(cells))
        << '\n';
  }
  if (rows.size() < exhibit.rows.size())
    out << fmt::format("  and {} more; --verbose shows them\n", with_commas(exhibit.rows.size() - rows.size()));
}

}  // namespace

std::string inked(std::string_view text, Ink ink, const TerminalStyle& style) {
  return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

void write_diagnostics(const Diagnostics& diagnostics, const TerminalStyle& style, std::ostream& out) {
  constexpr std::size_t most_of_a_kind = 8;
  std::map<std::string, std::size_t> counts;
  for (const auto& [severity, place, message, code, unreached] : diagnostics) {
    if (!style.everything && !code.empty() && ++counts[code] > most_of_a_kind) continue;
    const Ink ink = severity == Severity::error ? Ink::red : severity == Severity::warning ? Ink::yellow : Ink::faint;
    // A note is about a whole table, and names it.
    const bool is_placed = severity != Severity::note;
    out << (is_placed && !place.file.empty() ? printable(file_position(place)) + ": " : "")
        << inked(name_of(severity), ink, style) << ": "
        << (is_placed && !place.cell.empty() ? printable(place.cell) + ": " : "") << printable(message) << '\n';
  }
  for (const auto& [code, count] : counts) {
    if (count <= most_of_a_kind) continue;
    out << fmt::format("{}: {} more of the kind '{}'; --verbose shows them\n", inked("note", Ink::faint, style),
                       with_commas(count - most_of_a_kind), code);
  }
}

void write_fault(const engine::Check& check, const engine::Violation& violation, const TerminalStyle& style,
                 std::ostream& out) {
  const Place place = place_of(violation);
  out << '\n'
      << (place.file.empty() ? "" : printable(file_position(place)) + ": ")
      << inked(fmt::format("error: {}: {}", printable(check.name), name_of(violation.kind)), Ink::red, style)
      << (violation.place.cell.empty() ? "" : " at " + printable(violation.place.cell)) << "\n  "
      << printable(violation.message) << '\n';
  for (const auto& [other, text] : violation.remarks)
    out << "  " << (other.file.empty() ? "" : printable(short_place(other)) + ": ") << printable(text) << '\n';
}

void write_violations(const engine::Check& check, const TerminalStyle& style, std::ostream& out) {
  for (const engine::Violation& violation : check.violations) {
    write_fault(check, violation, style, out);
    if (violation.trace && (violation.contrast.empty() || style.everything)) write_trace(*violation.trace, style, out);
    write_sequence_charts(violation.contrast, style, out);
    if (!violation.exclusion.empty())
      out << "  To leave this run out, add: --avoid " << shell_word(printable(violation.exclusion)) << '\n';
  }
}

void write_checks(const engine::Result& result, const TerminalStyle& style, std::ostream& out) {
  std::size_t name_width = 0;
  for (const engine::Check& check : result.checks) {
    name_width = std::max(name_width, display_width(printable(check.name)));
    write_violations(check, style, out);
    if (check.witness && (style.everything || check.departs_at)) {
      out << '\n'
          << inked(printable(check.name + ": " +
                             (check.departs_at ? "as far as the run can be followed" : check.statement)),
                   ink_of(check.verdict), style)
          << '\n';
      write_trace(*check.witness, style, out);
    }
  }
  if (!result.checks.empty()) out << '\n';
  for (const engine::Check& check : result.checks) {
    const std::string remark = printable(remark_on(check));
    out << "  " << inked(fmt::format("{:12}", name_of(check.verdict)), ink_of(check.verdict), style) << "  "
        << (remark.empty() ? printable(check.name) : padded(printable(check.name), name_width) + "  " + remark) << '\n';
  }
  if (!result.checks.empty()) out << '\n';
}

void write_exhibits(const engine::Result& result, const TerminalStyle& style, std::ostream& out) {
  const auto is_shown = [&](const engine::Exhibit& exhibit) {
    return !exhibit.rows.empty() && (style.everything || !exhibit.is_detail);
  };
  for (const engine::Exhibit& exhibit : result.exhibits) {
    if (is_shown(exhibit)) write_exhibit(exhibit, style, out);
  }
  if (result.checks.empty() && std::ranges::any_of(result.exhibits, is_shown)) out << '\n';
}

void write_summary(const engine::Result& result, const TerminalStyle& style, std::ostream& out) {
  const Verdict verdict = result.verdict();
  if (verdict == Verdict::error) return;
  std::vector<std::string> parts;
  if (const auto& figures = result.statistics) {
    parts = {counted(figures->states, "state"), counted(figures->transitions, "transition"),
             fmt::format("depth {}", with_commas(figures->depth)), show_time(figures->time),
             show_bytes(figures->memory)};
  }
  if (const auto& suite = result.suite) {
    parts = {fmt::format("{}, {}, covering {} of {} {}", counted(suite->cases, "test"), counted(suite->steps, "step"),
                         with_commas(suite->covered), with_commas(suite->targets),
                         suite->criterion == "pairs" ? "transitions and pairs of them" : suite->criterion)};
  }
  const bool is_replay = !result.statistics && !result.checks.empty();
  if (is_replay) parts = {counted(result.checks.size(), "run") + " replayed, and no others searched"};
  if (result.summary) parts = {printable(result.summary->text)};
  if (const auto warnings = std::ranges::count(result.diagnostics, Severity::warning, &Diagnostic::severity);
      warnings > 0 || (parts.empty() && !result.limit)) {
    parts.push_back(counted(warnings, "warning"));
  }
  // Without a search nothing was proved, so it must not read "holds".
  const std::string_view word = result.summary && verdict == Verdict::holds ? std::string_view(result.summary->success)
                                : result.statistics || verdict != Verdict::holds ? name_of(verdict)
                                : is_replay                                      ? "passed"
                                : result.suite                                   ? "written"
                                                                                 : "accepted";
  const std::string assumed = fmt::format(", assuming {}", fmt::join(result.assumptions, " and "));
  out << fmt::format("{}{}: {}{}\n", inked(word, ink_of(verdict), style),
                     result.assumptions.empty() ? "" : printable(assumed),
                     result.limit ? fmt::format("{}{}", describe(*result.limit),
                                                parts.empty()       ? ""
                                                : result.statistics ? ", after "
                                                                    : "; ")
                                  : "",
                     fmt::join(parts, ", "));
}

}  // namespace hanrei::report

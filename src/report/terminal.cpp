#include "report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "report/wording.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

using engine::Verdict;

enum class Ink : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

std::string inked(std::string_view text, Ink ink, const TerminalStyle& style) {
  return style.colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

Ink ink_of(Verdict verdict) {
  return verdict == Verdict::holds ? Ink::green : verdict == Verdict::inconclusive ? Ink::yellow : Ink::red;
}

std::string padded(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, display_width(text)), ' ');
}

std::vector<std::string> equations(const std::vector<engine::NamedValue>& values) {
  constexpr std::size_t most_with_zeros = 40;
  std::vector<std::string> parts;
  bool left_out = false;
  for (const auto& [name, value] : values) {
    const bool is_dull = values.size() > most_with_zeros && (value == "0" || value == "false");
    if (value != "[]" && !is_dull) parts.push_back(fmt::format("{} = {}", name, value));
    left_out |= is_dull;
  }
  if (left_out) parts.emplace_back("all else 0 or false");
  return parts;
}

// Items separated by commas, in lines that fit a terminal.
void write_wrapped(std::string_view head, const std::vector<std::string>& items, std::ostream& out) {
  constexpr std::size_t widest_line = 100;
  if (items.empty()) return;
  std::string line(head);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string item = printable(items[i]) + (i + 1 < items.size() ? "," : "");
    if (i > 0 && display_width(line) + display_width(item) >= widest_line) {
      out << line << '\n';
      line.assign(head.size(), ' ');
    }
    line += " " + item;
  }
  out << line << '\n';
}

class TraceTable {
 public:
  explicit TraceTable(bool has_cells)
      : rows_{has_cells ? Row{"step", "machine", "event", "cell", "changes"}
                        : Row{"step", "process", "statement", "line", "changes"}} {}

  void add(std::size_t number, const engine::TraceStep& step) {
    const engine::StepDescription& description = step.description;
    std::vector<std::string> effects;
    if (!description.inputs.empty())
      effects.push_back(fmt::format("with {}", fmt::join(equations(description.inputs), ", ")));
    for (const engine::Change& change : step.changes) {
      if (change.is_of_value()) effects.push_back(fmt::format("{}: {} -> {}", change.name, change.from, change.to));
    }
    for (const std::string& note : description.notes) effects.push_back("(" + note + ")");
    if (step.fails) effects.emplace_back("FAILS HERE");
    if (effects.empty()) effects.emplace_back();
    const Place& place = description.place;
    rows_.push_back({std::to_string(number), description.actor, description.event,
                     place.cell.empty() ? short_position(place) : place.cell, effects.front()});
    for (const std::string& effect : std::span(effects).subspan(1)) rows_.push_back({"", "", "", "", effect});
    fails_ = step.fails;
  }

  void add_loop_start() { rows_.push_back({"", "", "", "", std::string(loop_notice)}); }

  void add_gap(std::size_t steps) {
    rows_.push_back({"...", "", "", "", fmt::format("({} left out; --verbose shows them)", counted(steps, "step"))});
  }

  void write(const TerminalStyle& style, std::ostream& out) {
    constexpr std::size_t widest_column = 40;
    std::array<std::size_t, 4> widths{};
    for (Row& row : rows_) {
      for (std::string& cell : row) cell = printable(cell);
      for (std::size_t i = 0; i < widths.size(); ++i)
        widths[i] = std::clamp(display_width(row[i]), widths[i], widest_column);
    }
    for (const Row& row : rows_) {
      if (row.back() == loop_notice) {
        out << "  " << inked(loop_notice, Ink::yellow, style) << '\n';
        continue;
      }
      std::string line = fmt::format("  {:>{}}", row[0], widths[0]);
      for (std::size_t i = 1; i < widths.size(); ++i) line += "  " + padded(row[i], widths[i]);
      line += "  " + (fails_ && &row == &rows_.back() ? inked(row.back(), Ink::red, style) : row.back());
      line.erase(line.find_last_not_of(' ') + 1);
      out << (&row == &rows_.front() ? inked(line, Ink::faint, style) : line) << '\n';
    }
  }

 private:
  using Row = std::array<std::string, 5>;

  static constexpr std::string_view loop_notice = "---- the steps from here on repeat for ever ----";

  static std::string short_position(const Place& place) {
    return fmt::format("{}:{}", place.file.substr(place.file.rfind('/') + 1), place.line);
  }

  std::vector<Row> rows_;
  bool fails_ = false;
};

void write_steps(const engine::Trace& trace, const TerminalStyle& style, std::ostream& out) {
  constexpr std::size_t shown_first = 30;
  constexpr std::size_t shown_last = 70;
  TraceTable table(!trace.steps.front().description.place.cell.empty());
  const auto add_stretch = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!style.everything && i == begin + shown_first && end - begin > 2 * (shown_first + shown_last)) {
        i = end - shown_last;
        table.add_gap(i - begin - shown_first);
      }
      table.add(i + 1, trace.steps[i]);
    }
  };
  const std::size_t loop_start = trace.loop_start.value_or(trace.steps.size());
  add_stretch(0, loop_start);
  if (loop_start < trace.steps.size()) table.add_loop_start();
  add_stretch(loop_start, trace.steps.size());
  table.write(style, out);
}

void write_trace(const engine::Trace& trace, const TerminalStyle& style, std::ostream& out) {
  out << '\n';
  write_wrapped("  start:", equations(trace.initial), out);
  if (!trace.steps.empty()) {
    out << '\n';
    write_steps(trace, style, out);
    out << '\n';
    write_wrapped("  end:  ", equations(trace.last), out);
  }
  if (trace.loop_start == trace.steps.size()) out << "  Nothing can move any more, so this state lasts for ever.\n";
  if (!trace.is_shortest) out << "  This run was found depth-first, and a shorter one may exist.\n";
}

std::string where(const Place& place) {
  if (place.cell.empty()) return file_position(place);
  return place.line == 0 ? place.cell : fmt::format("{} ({})", place.cell, file_position(place));
}

std::string remark_on(const engine::Check& check) {
  if (check.is_vacuous) return "vacuously";
  if (check.witness) return "reached in " + counted(check.witness->steps.size(), "step");
  if (check.violations.size() > 1) return counted(check.violations.size(), "violation");
  return check.violations.empty() ? check.reason : std::string(name_of(check.violations.front().kind));
}

}  // namespace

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

void write_checks(const engine::Result& result, const TerminalStyle& style, std::ostream& out) {
  std::size_t name_width = 0;
  for (const engine::Check& check : result.checks) {
    name_width = std::max(name_width, display_width(printable(check.name)));
    for (const auto& [kind, message, place, trace, exclusion, contrast] : check.violations) {
      const std::string location = printable(where(place));
      out << '\n'
          << inked(fmt::format("{}: {}", printable(check.name), name_of(kind)), Ink::red, style)
          << (location.empty() ? "" : " at " + location) << "\n  " << printable(message) << '\n';
      if (trace) write_trace(*trace, style, out);
    }
    if (check.witness && style.everything) {
      out << '\n' << inked(printable(check.name + ": " + check.statement), Ink::green, style) << '\n';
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

void write_summary(const engine::Result& result, const TerminalStyle& style, std::ostream& out) {
  const Verdict verdict = result.verdict();
  if (verdict == Verdict::error) return;
  std::vector<std::string> parts;
  if (const auto& figures = result.statistics) {
    parts = {counted(figures->states, "state"), counted(figures->transitions, "transition"),
             fmt::format("depth {}", with_commas(figures->depth)), show_time(figures->time),
             show_bytes(figures->memory)};
  }
  if (const auto warnings = std::ranges::count(result.diagnostics, Severity::warning, &Diagnostic::severity);
      warnings > 0 || parts.empty()) {
    parts.push_back(counted(warnings, "warning"));
  }
  // Without a search nothing was proved, so it must not read "holds".
  const std::string_view word = !result.statistics && verdict == Verdict::holds ? "accepted" : name_of(verdict);
  out << fmt::format("{}: {}{}\n", inked(word, ink_of(verdict), style),
                     result.limit ? fmt::format("{}, after ", describe(*result.limit)) : "", fmt::join(parts, ", "));
}

}  // namespace hanrei::report

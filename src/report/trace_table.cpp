#include "report/trace_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/wording.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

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
  TraceTable(const engine::TraceStep& sample, const std::string& first_title)
      : rows_{sample.description.place.cell.empty() ? Row{first_title, "process", "statement", "line", "changes"}
                                                    : Row{first_title, "machine", "event", "cell", "changes"}} {}

  void add(const std::string& number, const engine::TraceStep& step) {
    const engine::StepDescription& description = step.description;
    std::vector<std::string> effects;
    if (!description.inputs.empty())
      effects.push_back(fmt::format("with {}", fmt::join(equations(description.inputs), ", ")));
    for (const engine::Change& change : step.changes) {
      if (change.is_of_value()) effects.push_back(fmt::format("{}: {} -> {}", change.name, change.from, change.to));
    }
    for (const std::string& note : description.notes) effects.push_back("(" + note + ")");
    if (step.fails) effects.emplace_back(failure_notice);
    if (effects.empty()) effects.emplace_back();
    rows_.push_back({number, description.actor, description.event, short_place(description.place), effects.front()});
    for (const std::string& effect : std::span(effects).subspan(1)) rows_.push_back({"", "", "", "", effect});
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
      line += "  " + (row.back() == failure_notice ? inked(row.back(), Ink::red, style) : row.back());
      line.erase(line.find_last_not_of(' ') + 1);
      out << (&row == &rows_.front() ? inked(line, Ink::faint, style) : line) << '\n';
    }
  }

 private:
  using Row = std::array<std::string, 5>;

  static constexpr std::string_view failure_notice = "FAILS HERE";
  static constexpr std::string_view loop_notice = "---- the steps from here on repeat for ever ----";

  std::vector<Row> rows_;
};

}  // namespace

void write_values(std::string_view head, const std::vector<engine::NamedValue>& values, std::ostream& out) {
  write_wrapped(head, equations(values), out);
}

void write_steps(const engine::Trace& trace, std::size_t steps_before, const TerminalStyle& style, std::ostream& out) {
  constexpr std::size_t shown_first = 30;
  constexpr std::size_t shown_last = 70;
  if (trace.steps.empty()) return;
  TraceTable table(trace.steps.front(), "step");
  const auto add_stretch = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!style.everything && i == begin + shown_first && end - begin > 2 * (shown_first + shown_last)) {
        i = end - shown_last;
        table.add_gap(i - begin - shown_first);
      }
      table.add(std::to_string(steps_before + i + 1), trace.steps[i]);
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
  write_values("  start:", trace.initial, out);
  if (!trace.steps.empty()) {
    out << '\n';
    write_steps(trace, 0, style, out);
    out << '\n';
    write_values("  end:  ", trace.last, out);
  }
  if (trace.loop_start == trace.steps.size()) out << "  Nothing can move any more, so this state lasts for ever.\n";
  if (!trace.is_shortest) out << "  This run was found depth-first, and a shorter one may exist.\n";
}

void write_choices(std::span<const std::vector<engine::TraceStep>> choices, const TerminalStyle& style,
                   std::ostream& out) {
  constexpr std::size_t most_parts = 12;
  if (choices.empty()) return;
  TraceTable table(choices.front().front(), "take");
  for (std::size_t number = 0; number < choices.size(); ++number) {
    const std::span parts = choices[number];
    for (const engine::TraceStep& part :
         parts.first(style.everything ? parts.size() : std::min(most_parts, parts.size())))
      table.add(&part == parts.data() ? std::to_string(number + 1) : "", part);
    if (!style.everything && parts.size() > most_parts) table.add_gap(parts.size() - most_parts);
  }
  table.write(style, out);
}

}  // namespace hanrei::report

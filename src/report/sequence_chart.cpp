#include "report/sequence_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/trace_table.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

using ChartLines = std::vector<std::string>;

std::size_t shared_steps(std::span<const engine::TitledTrace> runs) {
  const auto is_same = [](const engine::TraceStep& a, const engine::TraceStep& b) {
    return a.description.actor == b.description.actor && a.description.event == b.description.event &&
           a.changes == b.changes && !a.fails && !b.fails;
  };
  const auto& first = runs.front().trace.steps;
  std::size_t shared = runs.size() == 1 ? 0 : first.size();
  for (const engine::TitledTrace& run : runs) {
    const auto end = std::ranges::mismatch(first, run.trace.steps, is_same).in1;
    shared = std::min<std::size_t>(shared, end - first.begin());
  }
  return shared;
}

// It is drawn in ASCII, since terminals for Japanese disagree on the width of box-drawing characters.
class SequenceChart {
 public:
  SequenceChart(std::span<const engine::TitledTrace> runs, std::size_t first_step) : first_step_(first_step) {
    for (const engine::TitledTrace& run : runs) {
      for (const engine::TraceStep& step : std::span(run.trace.steps).subspan(first_step)) {
        add_lifeline(step.description.actor);
        for (const engine::Message& message : step.description.sends) add_lifeline(message.queue);
      }
    }
  }

  [[nodiscard]] ChartLines draw(const engine::TitledTrace& run) const {
    ChartLines lines = wrapped(printable(run.title));
    lines.emplace_back();
    lines.push_back(heading_);
    for (const engine::TraceStep& step : std::span(run.trace.steps).subspan(first_step_)) {
      const engine::StepDescription& description = step.description;
      const std::size_t from = column_of(description.actor);
      std::string row = lifelines_;
      row[from] = step.fails ? 'X' : description.is_stimulus ? '*' : 'o';
      lines.push_back(row + printable(caption_of(step)));
      for (const auto& [queue, text] : description.sends)
        lines.push_back(arrow(from, column_of(queue)) + "  " + printable(text));
      for (const std::string& output : description.outputs)
        lines.push_back(lifelines_ + "  (" + printable(output) + ")");
    }
    return lines;
  }

 private:
  static ChartLines wrapped(const std::string& title) {
    constexpr std::size_t widest_title = 48;
    ChartLines lines(1);
    for (const std::string_view word : split(title, ' ')) {
      if (!lines.back().empty() && display_width(lines.back()) + display_width(word) >= widest_title)
        lines.emplace_back();
      lines.back() += (lines.back().empty() ? "" : " ") + std::string(word);
    }
    return lines;
  }

  static std::string caption_of(const engine::TraceStep& step) {
    std::string caption = step.description.event;
    for (const engine::Change& change : step.changes) {
      if (change.name == step.description.actor) caption += " -> " + change.to;
    }
    if (std::ranges::count(step.description.notes, "ignored") > 0) caption += " (ignored)";
    return step.fails ? caption + " FAILS" : caption;
  }

  void add_lifeline(const std::string& name) {
    if (std::ranges::count(names_, name) > 0) return;
    const std::size_t width = std::max<std::size_t>(4, display_width(printable(name)) + 1);
    names_.push_back(name);
    columns_.push_back(lifelines_.size());
    heading_ += padded(printable(name), width);
    lifelines_ += padded("|", width);
  }

  [[nodiscard]] std::size_t column_of(const std::string& name) const {
    return columns_[std::ranges::find(names_, name) - names_.begin()];
  }

  [[nodiscard]] std::string arrow(std::size_t from, std::size_t to) const {
    std::string row = lifelines_;
    for (std::size_t column = std::min(from, to) + 1; column < std::max(from, to); ++column) row[column] = '-';
    row[from] = '+';
    row[to > from ? to - 1 : to + 1] = to > from ? '>' : '<';
    return row;
  }

  std::size_t first_step_;
  std::vector<std::string> names_;
  std::vector<std::size_t> columns_;
  std::string heading_;
  std::string lifelines_;
};

void write_beside(std::span<ChartLines> charts, std::ostream& out) {
  const auto title_lines = [](const ChartLines& chart) { return std::ranges::find(chart, "") - chart.begin(); };
  const auto tallest_title = title_lines(*std::ranges::max_element(charts, {}, title_lines));
  for (ChartLines& chart : charts)
    chart.insert(chart.begin() + title_lines(chart), tallest_title - title_lines(chart), "");
  ChartLines rows(std::ranges::max_element(charts, {}, &ChartLines::size)->size());
  std::size_t column = 2;
  for (const ChartLines& chart : charts) {
    for (std::size_t i = 0; i < chart.size(); ++i) rows[i] = padded(rows[i], column) + chart[i];
    column = display_width(std::ranges::max(rows, {}, display_width)) + 4;
  }
  out << '\n';
  for (std::string& row : rows) out << row.erase(row.find_last_not_of(' ') + 1) << '\n';
}

}  // namespace

void write_sequence_charts(std::span<const engine::TitledTrace> runs, const TerminalStyle& style, std::ostream& out) {
  constexpr std::size_t widest_page = 132;
  if (runs.empty()) return;
  const std::size_t shared = shared_steps(runs);
  if (shared > 0) {
    const engine::Trace start{.steps = {runs.front().trace.steps.begin(),
                                        runs.front().trace.steps.begin() + static_cast<std::ptrdiff_t>(shared)}};
    out << '\n';
    write_steps(start, 0, style, out);
    out << "\n  From here the runs part:\n";
  }
  const SequenceChart chart(runs, shared);
  std::vector<ChartLines> charts;
  std::size_t width = 0;
  for (const engine::TitledTrace& run : runs)
    width += display_width(std::ranges::max(charts.emplace_back(chart.draw(run)), {}, display_width)) + 4;
  const std::size_t abreast = width <= widest_page ? charts.size() : 1;
  for (std::size_t first = 0; first < charts.size(); first += abreast)
    write_beside(std::span(charts).subspan(first, abreast), out);
  out << '\n'
      << inked("  * an event from outside   o an event from the queue   +--> a send", Ink::faint, style) << '\n';
}

}  // namespace hanrei::report

#include "notations/tables/layout/cell_survey.hpp"

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

bool is_reaction(std::string_view text) {
  return !is_dash(text) && heading_of(text) == Heading::none &&
         (usual_mark(text) || has_arrow(text) || is_send_shaped(text) || assigned_name(text));
}

}  // namespace

CellSurvey::CellSurvey(const Sheet& sheet, const Budget& budget) {
  for (int row = 0; row < sheet.rows(); ++row) {
    budget.check();
    for (int column = 0; column < sheet.columns(); ++column) {
      const std::string& text = sheet.text(row, column);
      if (text.empty() || text.size() > Sheet::longest_cell) continue;
      const auto [entry, is_new] = looks_.try_emplace(text);
      if (is_new) entry->second = {is_reaction(text), possible_targets(text)};
      const bool is_repeated = entry->first.data() != text.data();  // the cells of a merge share their text
      if (entry->second.is_reaction ? is_new : is_repeated)
        mentioned_.insert(entry->second.targets.begin(), entry->second.targets.end());
    }
  }
}

const CellSurvey::Looks& CellSurvey::of(const std::string& text) const {
  static const Looks blank;
  const auto entry = looks_.find(text);
  return entry == looks_.end() ? blank : entry->second;
}

bool CellSurvey::starts_body(const Axis& axis) const {
  const int line = axis.header + 1;
  const int corner = axis.identity(axis.header, axis.first_body - 1);
  if (corner >= 0 && corner == axis.identity(axis.header, axis.first_body)) return false;  // a title or a divider
  for (int at = axis.first_body - 1; at >= axis.first_label; --at) {
    const int identity = axis.identity(line, at);
    if (identity < 0 || identity == axis.identity(axis.header, at)) continue;
    const Heading heading = heading_of(axis.text(line, at));
    if (heading == Heading::none) return true;
    if (heading == Heading::action || heading == Heading::next_state) continue;  // under an event's own label
    for (int cell = axis.first_body; cell < axis.length() && heading != Heading::guard; ++cell) {
      if (of(axis.text(line, cell)).is_reaction) return true;  // an event may be called "input"
    }
    return false;
  }
  return false;
}

CellSurvey::Line CellSurvey::read_line(const Axis& axis, int line, const std::vector<int>& across) const {
  Line facts;
  bool repeats_header = true;
  for (int at = axis.first_label; at < axis.first_body; ++at) {
    const std::string& label = axis.text(line, at);
    repeats_header = repeats_header && label == axis.text(axis.header, at);
    if (label.empty()) continue;
    facts.label = label;
    facts.is_aside |= is_annotation(label) || axis.identity(line, at) == axis.identity(line, axis.first_body);
  }
  for (const int at : across) {
    const std::string& text = axis.text(line, at);
    repeats_header = repeats_header && text == axis.text(axis.header, at);
    if (!text.empty() && (facts.cells.empty() || facts.cells.back() != &text)) facts.cells.push_back(&text);
  }
  const bool is_legend = facts.cells.empty() ? Marks().learn(facts.label)
                                             : facts.cells.size() == 1 && usual_mark(facts.label) &&
                                                   Marks().learn(facts.label, *facts.cells.front());
  const bool is_remark = heading_of(facts.label) == Heading::remark && !mentioned_.contains(facts.label);
  facts.is_aside |= repeats_header || is_remark || is_legend;
  return facts;
}

bool CellSurvey::looks_like_body(const Line& line) const {
  const auto is_cell = [&](const std::string* text) {
    return of(*text).is_reaction || is_dash(*text) || mentioned_.contains(*text);
  };
  const auto is_target = [&](const std::string& name) { return mentioned_.contains(name) && !parse_integer(name); };
  return std::ranges::any_of(line.cells, is_cell) || std::ranges::any_of(names_in_label(line.label), is_target);
}

// A blank line does not end a table: the block after it belongs to the table if one of its lines looks as if it does.
std::vector<int> CellSurvey::lines_of_block(const Axis& axis, int start, int end,
                                            const std::vector<int>& across) const {
  const bool is_first = start == axis.header + 1;
  bool belongs = is_first;
  std::vector<int> lines;
  for (int number = start; number < end; ++number) {
    const Line line = read_line(axis, number, across);
    if (is_legend_title(line.label) || (!is_first && is_start_label(line.label) && line.cells.size() <= 1)) break;
    const bool follows_row = !axis.is_columns && !lines.empty() && lines.back() + 1 == number;
    if (line.is_aside || (line.label.empty() && !(follows_row && looks_like_body(line)))) continue;
    lines.push_back(number);
    belongs = belongs || (!usual_mark(line.label) && looks_like_body(line));
  }
  return belongs ? lines : std::vector<int>{};
}

std::vector<int> CellSurvey::body_lines(const Axis& axis, const std::vector<int>& across) const {
  std::vector<int> lines;
  for (int start = axis.header + 1, end = start; start < axis.line_count(); start = end) {
    while (end < axis.line_count() && (end == start || !axis.gap_before(end))) ++end;
    std::ranges::copy(lines_of_block(axis, start, end, across), std::back_inserter(lines));
  }
  return lines;
}

}  // namespace hanrei::tables

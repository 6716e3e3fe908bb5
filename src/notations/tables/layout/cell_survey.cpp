#include "notations/tables/layout/cell_survey.hpp"

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

// A guard with something after it: labels hold guards too, but only bare ones.
bool is_guarded(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const bool has_more = first_line.size() < text.size() || (text.starts_with('[') && !text.ends_with(']'));
  return has_more && is_guard_shaped(first_line);
}

bool is_reaction(std::string_view text) {
  return !is_dash(text) && heading_of(text) == Heading::none &&
         (usual_mark(text) || has_arrow(text) || is_send_shaped(text) || is_guarded(text) ||
          (assigned_name(text) && !contains(text, "==")));
}

}  // namespace

CellSurvey::CellSurvey(const Sheet& sheet, const LayoutContext& context) : variables_(context.variables) {
  for (int row = 0; row < sheet.rows(); ++row) {
    context.budget->check();
    for (int column = 0; column < sheet.columns(); ++column) {
      const std::string& text = sheet.text(row, column);
      if (text.empty() || text.size() > Sheet::longest_cell) continue;
      const auto [entry, is_new] = looks_.try_emplace(text);
      if (is_new) entry->second = {is_reaction(text) || is_unmistakable_code(text, variables_), possible_targets(text)};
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
    // Header rows may be numbered too, so a number counts only as the innermost label.
    if (heading == Heading::none) return at == axis.first_body - 1 || !parse_integer(axis.text(line, at));
    if (heading == Heading::action || heading == Heading::next_state) continue;  // under an event's own label
    for (int cell = axis.first_body; cell < axis.length() && heading != Heading::guard; ++cell) {
      if (axis.is_columns && cell > axis.first_body && axis.sheet->gap_before_row(cell)) break;
      if (of(axis.text(line, cell)).is_reaction) return true;  // an event may be called "input"
    }
    return false;
  }
  return false;
}

CellSurvey::Line CellSurvey::read_line(const Axis& axis, int line, const std::vector<int>& across) const {
  Line facts;
  bool repeats_header = true;
  bool is_note = false;
  for (int at = axis.first_label; at < axis.first_body; ++at) {
    const std::string& label = axis.text(line, at);
    repeats_header = repeats_header && label == axis.text(axis.header, at);
    if (label.empty()) continue;
    facts.label = label;
    is_note |= is_annotation(label);
    facts.is_aside |= axis.identity(line, at) == axis.identity(line, axis.first_body);
  }
  for (const int at : across) {
    const std::string& text = axis.text(line, at);
    repeats_header = repeats_header && text == axis.text(axis.header, at);
    if (!text.empty() && (facts.cells.empty() || facts.cells.back() != &text)) facts.cells.push_back(&text);
  }
  const bool is_legend = facts.cells.empty() ? Marks().learn(facts.label, false)
                                             : facts.cells.size() == 1 && usual_mark(facts.label) &&
                                                   Marks().learn(facts.label, *facts.cells.front());
  // An event may be called "comment" or "legend".
  const bool has_cells =
      2 * std::ranges::count_if(facts.cells, [&](const std::string* text) { return is_plain_cell(*text); }) >
          std::ssize(facts.cells) &&
      !std::ranges::all_of(facts.cells, [](const std::string* text) { return is_dash(*text); });
  const bool is_remark = heading_of(facts.label) == Heading::remark && !mentioned_.contains(facts.label);
  facts.starts_legend = is_legend_title(facts.label) && !has_cells;
  // Without a corner to tell by, a line of bare targets can equal the header by chance.
  repeats_header = repeats_header && (!facts.label.empty() || axis.gap_before(line));
  facts.is_aside |= repeats_header || ((is_remark || is_note) && !has_cells) || is_legend;
  return facts;
}

bool CellSurvey::is_plain_cell(const std::string& text) const {
  return usual_mark(text) || is_unmistakable_code(text, variables_) || text.starts_with("→") || is_guarded(text);
}

// A remark such as "A -> B is rare" does not count: its arrow points at no other cell's text.
bool CellSurvey::looks_like_body(const Line& line) const {
  const auto is_cell = [&](const std::string* text) {
    const auto is_other_text = [&](std::string_view name) {
      return name != *text && !parse_integer(name) && looks_.contains(name);
    };
    return is_plain_cell(*text) || mentioned_.contains(*text) ||
           std::ranges::any_of(of(*text).targets, is_other_text) || (!line.label.empty() && of(*text).is_reaction);
  };
  const auto is_target = [&](const std::string& name) {
    return !name.empty() && mentioned_.contains(name) && !parse_integer(name);
  };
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
    if (line.starts_legend || (!is_first && is_start_label(line.label) && line.cells.size() <= 1)) break;
    const bool follows_line = !lines.empty() && lines.back() + 1 == number;
    if (line.is_aside || (line.label.empty() && !(follows_line && looks_like_body(line)))) continue;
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

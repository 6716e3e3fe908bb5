#include "notations/tables/decisions/rule_frame.hpp"

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// The rules end at a column of remarks, or at what stands apart.
void find_end_of_rules(RuleFrame& frame) {
  const RuleView& view = frame.view;
  const int top = frame.header.value_or(frame.first_line);
  const auto is_beyond = [&](int at) {
    for (int line = std::max(0, top - 1); line <= frame.first_line; ++line) {
      if (band_of(view.text(line, at)) == Band::unread || is_annotation(view.text(line, at))) return true;
    }
    int filled = 0;
    for (int line = frame.first_line; line < view.lines(); ++line) {
      if (!view.text(line, at).empty() && (line == 0 || view.identity(line, at) != view.identity(line - 1, at)))
        ++filled;
    }
    return view.gap_before_column(at) && at > frame.first_rule && filled < 2 && !is_rule_name(view.text(top, at));
  };
  for (frame.end_rule = frame.first_rule; frame.end_rule < view.columns() && !is_beyond(frame.end_rule);)
    ++frame.end_rule;
}

// A second column of stubs has words where its lines go on with marks, or names types.
bool holds_stubs(const RuleFrame& frame, int at) {
  const RuleView& view = frame.view;
  bool has_words = false;
  for (int line = frame.first_line; line < view.lines(); ++line) {
    if (view.text(line, at).empty()) continue;
    if (view.mark(line, at) != RuleMark::none) return false;
    has_words |= is_type_word(view.text(line, at)) ||
                 (at + 1 < view.columns() && is_type_word(view.text(line, at + 1))) ||
                 count_marks(view, line, at + 1, view.columns()).has_only_marks();
  }
  return has_words;
}

// Whether the headings stand in the one column of stubs, or are themselves the only stubs.
bool lacks_band_column(const RuleFrame& frame) {
  const RuleView& view = frame.view;
  const int column = frame.first_stub;
  std::vector<Band> seen;
  bool is_list = true;
  for (int line = frame.first_line; line < view.lines(); ++line) {
    const Band band = band_of(view.text(line, column));
    const MarkCount marks = count_marks(view, line, column + 1, view.columns());
    if (marks.has_only_marks() && !view.text(line, column + 1).empty()) return true;
    if (marks.is_blank()) continue;
    if (band == Band::none && !view.text(line, column).empty()) return true;
    is_list &= band != Band::none && std::ranges::count(seen, band) == 0 && marks.answers + marks.ticks == 0 &&
               (column + 2 >= view.columns() || !is_unary_test(view.text(line, column + 2)));
    seen.push_back(band);
  }
  return is_list;
}

void find_rules_beside_headings(RuleFrame& frame) {
  const RuleView& view = frame.view;
  const int after = frame.first_stub + 1;
  for (const int line : {frame.first_line - 1, frame.first_line - 2, frame.first_line}) {
    const auto first = first_rule_name(view, line, after);
    // In the first line of the table itself, numbers after a stub are entries.
    if (!first || (line == frame.first_line && *first > after && !view.adds_nothing(line, *first - 1) &&
                   heading_of(view.text(line, *first - 1)) == Heading::none))
      continue;
    frame.header = line;
    frame.first_rule = *first;
    return;
  }
  const bool is_narrow = lacks_band_column(frame);
  if (is_narrow && !view.is_turned && count_marks(view, frame.first_line, after, view.columns()).others > 0 &&
      frame.first_line + 1 < view.lines() && band_of(view.text(frame.first_line + 1, frame.first_stub)) == Band::none) {
    frame.header = frame.first_line;
    frame.first_rule = after;
    return;
  }
  if (frame.first_line > 0) frame.header = frame.first_line - 1;
  frame.first_rule = is_narrow ? after : after + 1;
  while (frame.first_rule + 1 < view.columns() && holds_stubs(frame, frame.first_rule)) ++frame.first_rule;
}

void assign_bands(RuleFrame& frame) {
  const RuleView& view = frame.view;
  frame.bands.resize(view.lines());
  Band current = Band::condition;
  for (int line = frame.first_line; line < view.lines(); ++line) {
    const std::string& heading = view.text(line, frame.first_stub);
    const Band own = band_of(heading);
    if (own != Band::none) current = own;
    const bool is_listed =
        line != frame.header && !count_marks(view, line, frame.first_rule, frame.end_rule).is_blank();
    if (!is_listed || is_annotation(heading)) continue;
    const bool has_own_stub = frame.first_rule == frame.first_stub + 1;
    // "Actions | 1 | 2 | 3" repeats the header.
    if (own != Band::none && frame.header && frame.end_rule > frame.first_rule + 1 &&
        view.text(line, frame.first_rule) == view.text(*frame.header, frame.first_rule) &&
        view.text(line, frame.end_rule - 1) == view.text(*frame.header, frame.end_rule - 1) && has_own_stub)
      continue;
    if (!has_own_stub && key_of(heading) == "status") continue;
    if (current != Band::unread) frame.bands[line] = current;
    if (has_own_stub &&
        (own == Band::unread || (own != Band::none && std::ranges::count(frame.bands, Band::condition) == 0)))
      current = Band::condition;
  }
}

bool has_heading(const RuleView& view, int at, Band band) {
  for (int line = 0; line < view.lines(); ++line) {
    if (band_of(view.text(line, at)) == band) return true;
  }
  return false;
}

bool heads_rule_names(const std::string& text) {
  return heading_of(text) == Heading::number || is_one_of(key_of(text), {"rule", "ルール", "規則", "case"});
}

std::optional<RuleFrame> frame_by_headings(const RuleView& view) {
  for (int column = 0; column < std::min(view.columns() - 1, widest_margin); ++column) {
    std::optional<int> first;
    std::vector<Band> bands;
    for (int line = 0; line < view.lines(); ++line) {
      const Band band = band_of(view.text(line, column));
      if (band == Band::none || band == Band::unread) continue;
      if (!first) first = line;
      if (std::ranges::count(bands, band) == 0) bands.push_back(band);
    }
    if (!first || bands.size() < 2) continue;
    RuleFrame frame{.view = view, .first_line = *first, .first_stub = column, .has_headings = true};
    find_rules_beside_headings(frame);
    find_end_of_rules(frame);
    assign_bands(frame);
    return frame;
  }
  return std::nullopt;
}

void assign_bands_by_marks(RuleFrame& frame, int first_answers) {
  const RuleView& view = frame.view;
  frame.bands.resize(view.lines());
  Band band = Band::condition;
  for (int next = frame.first_line; next < view.lines(); ++next) {
    const MarkCount marks = count_marks(view, next, frame.first_rule, frame.end_rule);
    if (next > first_answers && marks.has_only_marks() && marks.answers == 0) band = Band::action;
    if (!marks.is_blank() && !is_annotation(view.text(next, 0))) frame.bands[next] = band;
  }
}

bool has_any_arrow(const RuleView& view) {
  for (int line = 0; line < view.lines(); ++line) {
    for (int at = 0; at < view.columns(); ++at) {
      if (has_arrow(view.text(line, at))) return true;
    }
  }
  return false;
}

// With no headings, Y and N mark the conditions, and the actions begin at the first line of ticks.
std::optional<RuleFrame> frame_by_marks(const RuleView& view) {
  for (int line = 0; line < view.lines(); ++line) {
    int at = 0;
    while (at < view.columns() && view.mark(line, at) != RuleMark::yes && view.mark(line, at) != RuleMark::no) ++at;
    if (at == view.columns()) continue;
    while (at > 0 && view.mark(line, at - 1) != RuleMark::none) --at;
    if (at == 0) continue;
    RuleFrame frame{.view = view, .first_line = line, .first_rule = at};
    while (frame.first_line > 1 && !view.text(frame.first_line - 1, at - 1).empty() &&
           !is_rule_name(view.text(frame.first_line - 1, at)) && !view.adds_nothing(frame.first_line - 2, at))
      --frame.first_line;
    if (frame.first_line > 0) frame.header = frame.first_line - 1;
    find_end_of_rules(frame);
    if (!count_marks(view, line, at, frame.end_rule).has_only_marks()) continue;
    if (frame.header && count_marks(view, *frame.header, at, frame.end_rule).answers > 0) return std::nullopt;
    // The last events of a state table may be called "f", or "y" and "n".
    if (frame.end_rule - at < 2 || (line == 0 && has_any_arrow(view))) return std::nullopt;
    assign_bands_by_marks(frame, line);
    return frame;
  }
  return std::nullopt;
}

bool tests_values(const RuleFrame& frame, int line) {
  for (int at = frame.first_rule; at < frame.end_rule; ++at) {
    if (is_unary_test(frame.view.text(line, at))) return true;
  }
  return false;
}

// Where no heading says: the last column, unless that tests values and just one other could be meant.
int line_of_results(const RuleFrame& frame, int last) {
  std::vector<int> plain;
  for (int line = frame.first_line; line < last; ++line) {
    if (frame.bands[line] == Band::condition && !tests_values(frame, line) &&
        !count_marks(frame.view, line, frame.first_rule, frame.end_rule).has_only_marks())
      plain.push_back(line);
  }
  return tests_values(frame, last) && plain.size() == 1 ? plain.front() : last;
}

// The columns of a list may come in any order: one with no heading of a band is a result only if it follows the
// results and tests nothing.
void find_later_conditions(RuleFrame& frame) {
  const RuleView& view = frame.view;
  const bool has_results = has_heading(view, frame.first_stub, Band::result);
  for (int line = frame.first_line; line < view.lines(); ++line) {
    if (frame.bands[line] == Band::none || band_of(view.text(line, frame.first_stub)) != Band::none) continue;
    if ((has_results && frame.bands[line] == Band::action) || tests_values(frame, line))
      frame.bands[line] = Band::condition;
  }
}

void find_rule_names(RuleFrame& frame) {
  const RuleView& view = frame.view;
  const int header = frame.first_stub;
  const std::string& corner = view.text(0, header);
  if (corner.empty() || heads_rule_names(corner) || (corner.size() == 1 && view.text(0, header + 1) == "1") ||
      is_one_of(corner, {"FIRST", "UNIQUE", "ANY"})) {
    frame.header = 0;
    frame.first_line = 1;
  }
  for (int line = 1; !frame.header && line < view.lines(); ++line) {
    if (heads_rule_names(view.text(line, header)) && is_rule_name(view.text(line, header + 1))) frame.header = line;
  }
}

// One header over the rules, as in DMN: the last column, or those from one called "result" on, are what is decided.
std::optional<RuleFrame> frame_by_values(const RuleView& view, bool is_titled) {
  const auto is_header = [&](int at) {
    int filled = 0;
    for (int line = 0; line < view.lines(); ++line) {
      if (!view.text(line, at).empty() && (line == 0 || view.identity(line, at) != view.identity(line - 1, at)))
        ++filled;
    }
    return filled >= 2;
  };
  int header = 0;
  while (header < view.columns() && !is_header(header)) ++header;
  if (header + 1 >= view.columns()) return std::nullopt;
  RuleFrame frame{.view = view, .first_stub = header, .first_rule = header + 1, .evidence = Evidence::values};
  find_rule_names(frame);
  if (frame.first_line >= view.lines()) return std::nullopt;
  find_end_of_rules(frame);
  assign_bands(frame);
  find_later_conditions(frame);
  const bool has_results = has_heading(view, header, Band::result);
  bool has_tests = has_results && has_heading(view, header, Band::action);
  bool has_marks = false;
  std::optional<int> last;
  for (int line = frame.first_line; line < view.lines(); ++line) {
    if (frame.bands[line] == Band::none) continue;
    last = line;
    has_tests |= tests_values(frame, line);
    for (int at = frame.first_rule; at < frame.end_rule; ++at) {
      has_marks |= !view.text(line, at).empty() && view.mark(line, at) != RuleMark::none;
    }
  }
  if (!last || (!has_tests && !is_titled)) return std::nullopt;
  if (frame.bands[*last] == Band::condition && !has_results) frame.bands[line_of_results(frame, *last)] = Band::result;
  if (has_tests || has_marks) frame.evidence = Evidence::headings;
  return frame;
}

bool is_whole(const RuleFrame& frame) {
  const auto has = [&](Band band) { return std::ranges::count(frame.bands, band) > 0 ? 1 : 0; };
  return frame.end_rule > frame.first_rule && has(Band::condition) + has(Band::action) + has(Band::result) >= 2;
}

bool has_marked_condition(const RuleFrame& frame) {
  for (int line = 0; line < frame.view.lines(); ++line) {
    const MarkCount marks = count_marks(frame.view, line, frame.first_rule, frame.end_rule);
    if (frame.bands[line] == Band::condition && marks.has_only_marks() && marks.answers > 0) return true;
  }
  return false;
}

bool names_its_results(const RuleFrame& list) {
  return has_heading(list.view, list.first_stub, Band::result) &&
         has_heading(list.view, list.first_stub, Band::action) && is_header_of_list(list.view, list.first_stub);
}

}  // namespace

MarkCount count_marks(const RuleView& view, int line, int first, int end) {
  MarkCount count;
  for (int at = first; at < end; ++at) {
    const RuleMark mark = view.mark(line, at);
    if (mark == RuleMark::any || (first > 0 && view.identity(line, at) == view.identity(line, first - 1))) continue;
    ++(mark == RuleMark::none                          ? count.others
       : mark == RuleMark::yes || mark == RuleMark::no ? count.answers
                                                       : count.ticks);
  }
  return count;
}

std::optional<int> first_rule_name(const RuleView& view, int line, int from) {
  for (int at = from; line >= 0 && at < std::min(view.columns(), from + widest_margin); ++at) {
    if (is_rule_name(view.text(line, at)) && view.identity(line, at) != view.identity(line, std::max(0, from - 1)))
      return at;
  }
  return std::nullopt;
}

bool is_header_of_list(const RuleView& view, int at) {
  if (!view.is_turned || has_heading(view, at, Band::condition)) return false;
  bool names_condition = false;
  for (int line = 0; line < view.lines(); ++line) {
    const std::string& text = view.text(line, at);
    if (band_of(text) == Band::none) {
      names_condition |= !text.empty() && !heads_rule_names(text) && !view.adds_nothing(line, at);
    } else if (line > 0 && view.identity(line, at) == view.identity(line - 1, at)) {
      return false;
    }
  }
  return names_condition;
}

std::optional<RuleFrame> find_rule_frame(const Sheet& sheet) {
  const bool is_titled = is_rules_title(sheet.name());
  if (auto list = frame_by_values({&sheet, true}, is_titled); list && is_whole(*list) && names_its_results(*list))
    return list;
  for (const auto find : {frame_by_headings, frame_by_marks}) {
    for (const bool is_turned : {false, true}) {
      auto frame = find({&sheet, is_turned});
      if (!frame || !is_whole(*frame)) continue;
      if (has_marked_condition(*frame)) frame->evidence = Evidence::marks;
      return frame;
    }
  }
  const bool runs_across =
      sheet.rows() > 0 && sheet.columns() > 2 && is_rule_name(sheet.text(0, 1)) && is_rule_name(sheet.text(0, 2));
  if (runs_across && is_titled) {
    RuleFrame frame{
        .view = {&sheet, false}, .first_line = 1, .first_rule = 1, .header = 0, .evidence = Evidence::values};
    if (sheet.rows() < 3) return std::nullopt;
    find_end_of_rules(frame);
    assign_bands(frame);
    if (frame.bands.back() == Band::condition) frame.bands.back() = Band::result;
    return is_whole(frame) ? std::optional(frame) : std::nullopt;
  }
  auto frame = frame_by_values({&sheet, true}, is_titled);
  return frame && is_whole(*frame) ? frame : std::nullopt;
}

}  // namespace hanrei::tables

#include "notations/tables/layout/axis.hpp"

#include <algorithm>
#include <set>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

// A level is one position among the labels, followed along the whole axis.
struct Levels {
  std::vector<int> names;
  std::vector<int> ids;
  std::vector<int> guards;
  std::vector<int> headings;  // such as "action" and "next state" under each event
};

bool is_blank(const std::string& label) { return label.empty() || is_dash(label); }

// What the corner calls this level.
Heading heading_above(const Axis& axis, int level) {
  const bool own = level == 0 || axis.identity(axis.header, level) != axis.identity(axis.header, level - 1);
  return own ? heading_of(axis.text(axis.header, level)) : Heading::none;
}

Levels classify_levels(const Axis& axis) {
  Levels levels;
  for (int level = axis.first_label; level < axis.first_body; ++level) {
    std::vector<std::string_view> labels;
    for (const int line : axis.lines) {
      if (!is_blank(axis.text(line, level))) labels.emplace_back(axis.text(line, level));
    }
    const Heading above = heading_above(axis, level);
    if (labels.empty() || above == Heading::remark) continue;
    const auto is_guard = [](std::string_view label) {
      return is_guard_shaped(label) || contains_any(label, {"==", "!="});
    };
    const bool is_one_label = axis.lines.size() > 1 && std::set(labels.begin(), labels.end()).size() == 1;
    const bool covers_all = is_one_label && labels.size() == axis.lines.size();
    if (std::ranges::all_of(labels, is_id) && !is_one_label) {
      levels.ids.push_back(level);
    } else if (!levels.names.empty() && (above == Heading::guard || std::ranges::any_of(labels, is_guard))) {
      levels.guards.push_back(level);
    } else if (std::ranges::all_of(labels, [](std::string_view label) { return heading_of(label) != Heading::none; }) ||
               (covers_all && axis.is_columns && level + 1 < axis.first_body)) {
      levels.headings.push_back(level);
    } else {
      levels.names.push_back(level);
    }
  }
  // Row numbers beside circled numbers would give a number two meanings.
  if (levels.ids.size() > 1 && parse_integer(axis.text(axis.lines.front(), levels.ids.front())))
    levels.ids.erase(levels.ids.begin());
  // With no other names, IDs are the names; but row numbers stay row numbers if there is anything else.
  if (levels.names.empty()) {
    const auto is_numbering = [&](int level) {
      return parse_integer(axis.text(axis.lines.front(), level)).has_value();
    };
    std::ranges::remove_copy_if(levels.ids, std::back_inserter(levels.names), is_numbering);
    if (levels.names.empty() && !levels.ids.empty()) levels.names = {levels.ids.back()};
    std::erase_if(levels.ids, [&](int level) { return std::ranges::count(levels.names, level) > 0; });
  }
  if (levels.names.empty() && !levels.headings.empty()) levels.names = {levels.headings.back()};
  return levels;
}

bool has_merges(const Axis& axis, int level) {
  return std::ranges::adjacent_find(axis.lines, [&](int line, int next) {
           return axis.identity(line, level) >= 0 && axis.identity(line, level) == axis.identity(next, level);
         }) != axis.lines.end();
}

// Rows continue an entry by repeating its labels or leaving them blank; a column does so only under a merge.
bool continues_entry(const Axis& axis, const Levels& levels, int first_line, int line) {
  return std::ranges::all_of(levels.names, [&](int level) {
    if (axis.identity(line, level) == axis.identity(first_line, level)) return true;
    const std::string& label = axis.text(line, level);
    if (axis.is_columns) return label.empty() && axis.identity(line, levels.names.front()) < 0;
    return label.empty() || label == axis.text(first_line, level);
  });
}

std::vector<AxisEntry> group_lines(const Axis& axis, const Levels& levels) {
  std::vector<AxisEntry> entries;
  for (const int line : axis.lines) {
    if (entries.empty() || !continues_entry(axis, levels, entries.back().lines.front(), line)) entries.emplace_back();
    AxisEntry& entry = entries.back();
    entry.lines.push_back(line);
    const auto is_filled = [&](int level) { return axis.identity(line, level) >= 0; };
    entry.has_label.push_back(std::ranges::any_of(levels.names, is_filled) ||
                              std::ranges::any_of(levels.headings, is_filled));
    entry.guards.push_back(levels.guards.empty() ? "" : axis.take(line, levels.guards.front()).text);
  }
  return entries;
}

// Where a level already tells all entries apart, later levels are other names, and not children.
void demote_descriptions(const Axis& axis, const std::vector<AxisEntry>& entries, Levels& levels) {
  for (std::size_t i = 0; i + 1 < levels.names.size() && entries.size() > 1; ++i) {
    std::set<std::string_view> labels;
    for (const AxisEntry& entry : entries) {
      const std::string& label = axis.text(entry.lines.front(), levels.names[i]);
      if (!is_blank(label)) labels.insert(label);
    }
    if (labels.size() < entries.size()) continue;
    levels.ids.insert(levels.ids.end(), levels.names.begin() + static_cast<std::ptrdiff_t>(i) + 1, levels.names.end());
    levels.names.resize(i + 1);
  }
}

}  // namespace

std::vector<AxisEntry> read_entries(const Axis& axis) {
  if (axis.lines.empty()) return {};
  Levels levels = classify_levels(axis);
  std::vector<AxisEntry> entries = group_lines(axis, levels);
  demote_descriptions(axis, entries, levels);

  // Without merges, as in CSV and Markdown, a parent is written once and runs on over the blanks beside it.
  std::vector<bool> runs_on;
  runs_on.reserve(levels.names.size());
  for (const int level : levels.names) runs_on.push_back(!has_merges(axis, level));
  std::vector<Text> previous(levels.names.size());
  for (AxisEntry& entry : entries) {
    const int line = entry.lines.front();
    bool started = false;
    for (std::size_t i = 0; i < levels.names.size(); ++i) {
      const int level = levels.names[i];
      Text label = axis.take(line, level);
      const bool repeats_outer = i > 0 && axis.identity(line, level) == axis.identity(line, levels.names[i - 1]);
      const bool is_last_hope = entry.path.empty() && i + 1 == levels.names.size();
      if (label.text.empty() && !started && runs_on[i]) {
        label = previous[i];
      } else if (repeats_outer || (is_dash(label.text) && !is_last_hope)) {
        label = {};
      }
      started |= label.text != previous[i].text;
      previous[i] = label;
      if (!label.text.empty()) entry.path.push_back(std::move(label));
    }
    for (const int level : levels.ids) {
      if (!is_blank(axis.text(line, level))) entry.aliases.push_back(single_line(axis.text(line, level)));
    }
  }
  std::erase_if(entries, [](const AxisEntry& entry) { return entry.path.empty(); });
  return entries;
}

}  // namespace hanrei::tables

#include "notations/tables/decisions/rule_table.hpp"

#include <algorithm>

#include "notations/tables/decisions/rule_frame.hpp"
#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/margins.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

std::vector<Text> stubs_of(const RuleFrame& frame, int line, const RuleTable::Line* above) {
  const RuleView& view = frame.view;
  std::vector<Text> stubs;
  for (int at = frame.first_stub; at < frame.first_rule; ++at) {
    const std::string& text = view.text(line, at);
    const bool is_heading = at == frame.first_stub && band_of(text) != Band::none;
    const bool is_band_column = at == frame.first_stub && frame.has_headings && frame.first_rule > at + 1;
    // A blank under the name of a group goes on with that group.
    if (text.empty() && !is_band_column && stubs.empty() && at + 2 == frame.first_rule && above != nullptr &&
        above->stubs.size() == 2 && above->band == frame.bands[line])
      stubs.push_back(above->stubs.front());
    if (view.adds_nothing(line, at) || is_heading || is_type_word(text) ||
        (is_id(text) && at + 1 < frame.first_rule && stubs.empty()))
      continue;
    Text stub = view.take(line, at);
    // "Condition 1: x > 0"
    if (const std::size_t colon = stub.text.find(':'); colon != std::string::npos && colon + 1 < stub.text.size()) {
      const std::string label = stub.text.substr(0, colon);
      if (band_of(label) != Band::none || is_id(label)) stub.text = std::string(trim(stub.text.substr(colon + 1)));
    }
    stubs.push_back(std::move(stub));
  }
  if (stubs.empty() && count_marks(view, line, frame.first_rule, frame.end_rule).has_only_marks()) {
    stubs.push_back(view.take(line, frame.first_stub));
    if (stubs.back().text.empty())
      throw InputError(view.place(line, frame.first_rule - 1), "these marks have no condition or action beside them");
  }
  return stubs;
}

bool takes_first_hit(const RuleFrame& frame) {
  std::vector<Text> texts = frame.view.sheet->remarks;
  for (int line = 0; line < frame.first_line; ++line) {
    for (int at = 0; at < frame.first_rule; ++at)
      texts.push_back({frame.view.text(line, at), frame.view.place(line, at)});
  }
  return std::ranges::any_of(texts, [](const Text& text) {
    const std::string key = key_of(text.text);
    std::string_view policy = key;
    remove_prefix(policy, {"hitpolicy", "ヒットポリシー"});
    if (is_one_of(policy, {"collect", "ruleorder", "priority", "outputorder", "c+", "c<", "c>", "c#"}))
      throw InputError(text.place, "the hit policy " + quoted_text(text.text) + " is not supported",
                       "use UNIQUE, ANY or FIRST");
    return is_one_of(policy, {"first", "firsthit", "first."}) || (text.text == "F" && !text.place.cell.empty());
  });
}

void refuse_second_table(const RuleFrame& frame) {
  if (is_header_of_list(frame.view, frame.first_stub)) return;
  bool has_conditions = false;
  bool has_ended = false;
  for (int line = 0; line < frame.view.lines(); ++line) {
    const Band band = frame.bands[line];
    if (band == Band::condition && has_ended) {
      throw InputError(frame.view.place(line, frame.first_stub), "conditions begin again here, after the actions",
                       "if this is another decision table, put a title in the row above its header");
    }
    has_conditions |= band == Band::condition;
    has_ended |= has_conditions && (band == Band::action || band == Band::result);
  }
}

bool holds_rule(const RuleFrame& frame, int at) {
  for (int line = 0; line < frame.view.lines(); ++line) {
    if (frame.bands[line] != Band::none && !frame.view.text(line, at).empty()) return true;
  }
  return frame.header && is_otherwise(frame.view.text(*frame.header, at));
}

RuleTable table_in(const RuleFrame& frame, const LayoutContext& context) {
  const RuleView& view = frame.view;
  refuse_second_table(frame);
  RuleTable table{table_name(view.sheet->name()), view.sheet->place(), view.is_turned ? "rules down" : "rules across",
                  takes_first_hit(frame)};
  std::vector<int> columns;
  for (int at = frame.first_rule; at < frame.end_rule; ++at) {
    if (!holds_rule(frame, at)) continue;
    columns.push_back(at);
    const int top = frame.header.value_or(frame.first_line);
    const bool is_named = frame.header && !view.adds_nothing(top, at) &&
                          (at + 1 == view.columns() || view.identity(top, at) != view.identity(top, at + 1));
    table.rules.push_back(
        {is_named ? single_line(view.text(top, at)) : std::to_string(columns.size()), view.place(top, at)});
  }
  for (int line = 0; line < view.lines(); ++line) {
    context.budget->check();
    const bool is_read = frame.bands[line] != Band::none;
    for (int at = is_read ? frame.end_rule : frame.first_rule;
         at < view.columns() && (is_read || line < frame.first_line); ++at)
      refuse_stray_code({view.text(line, at), view.place(line, at)}, {});
    if (!is_read) continue;
    RuleTable::Line read{frame.bands[line], stubs_of(frame, line, table.lines.empty() ? nullptr : &table.lines.back())};
    for (const int at : columns) {
      Text entry = view.take(line, at);
      if (is_ditto(entry.text) && !read.entries.empty()) entry.text = read.entries.back().text;
      read.entries.push_back(std::move(entry));
    }
    table.lines.push_back(std::move(read));
  }
  return table;
}

}  // namespace

std::optional<RuleTable> read_rule_table(const Sheet& sheet, Evidence least, const LayoutContext& context) {
  const auto frame = find_rule_frame(sheet);
  if (!frame || frame->evidence > least) return std::nullopt;
  return table_in(*frame, context);
}

bool opens_rule_table(const Sheet& sheet, int row, std::string_view title) {
  if (band_of(title) != Band::none || is_rule_name(title)) return false;
  const auto opens_conditions = [&](int at) {
    for (int column = 0; at < sheet.rows() && column < std::min(sheet.columns(), widest_margin); ++column) {
      if (band_of(sheet.text(at, column)) == Band::condition) return true;
    }
    return false;
  };
  const bool names_rules = first_rule_name({&sheet, false}, row, 1).has_value();
  return (is_rules_title(title) && (names_rules || opens_conditions(row))) ||
         (names_rules && (opens_conditions(row) || opens_conditions(row + 1)));
}

}  // namespace hanrei::tables

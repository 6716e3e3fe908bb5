#pragma once

#include <optional>

#include "notations/tables/decisions/rule_words.hpp"
#include "notations/tables/layout/machine_table.hpp"

namespace hanrei::tables {

// A decision table, whatever the layout it was written in.
struct RuleTable {
  // A condition, an action or a result: a row, if the rules are columns.
  struct Line {
    Band band = Band::condition;
    std::vector<Text> stubs;    // from the outside in; none if each entry says it all
    std::vector<Text> entries;  // by rule
  };

  std::string name;
  Place place;
  std::string layout;
  bool takes_first_hit = false;
  std::vector<Text> rules;  // their names
  std::vector<Line> lines;
};

// How much a sheet must look like a decision table. A state table may well have the words "input" and "output" in it,
// but not rows of Y and N under them.
enum class Evidence : std::uint8_t { marks, headings, values };

// Nothing if the sheet is no decision table. Throws InputError if it is a faulty one.
std::optional<RuleTable> read_rule_table(const Sheet& sheet, Evidence least, const LayoutContext& context);

// Is this row the header of a decision table that has `title` above it?
bool opens_rule_table(const Sheet& sheet, int row, std::string_view title);

}  // namespace hanrei::tables

#pragma once

#include <span>

#include "notations/tables/decisions/rule_table.hpp"
#include "notations/tables/layout/reserved_table.hpp"

namespace hanrei::tables {

struct DrawnTable {
  Sheet sheet;
  bool is_machine = false;
};

// All the tables of a design, freed of their layout but still text.
struct Document {
  std::map<Reserved, std::vector<Record>> records;
  std::vector<MachineTable> machines;
  std::vector<RuleTable> rules;
  std::vector<DrawnTable> drawn;  // those that were read, the machines first

  [[nodiscard]] std::span<const Record> operator[](Reserved kind) const;
};

// Says in `diagnostics` which sheets it skipped.
Document read_document(std::vector<Sheet> sheets, const Budget& budget, Diagnostics& diagnostics);

// The items of "a, b, c", without braces or quotes around them. Commas inside brackets do not separate.
std::vector<std::string> list_items(std::string_view text);

}  // namespace hanrei::tables

#pragma once

#include "notations/tables/layout/cell_line.hpp"

namespace hanrei::tables {

// Turns the cells of one table into alternatives. Every cell is cut into lines first, because how the table writes
// its other cells decides how an unclear one is read.
class CellReader {
 public:
  struct Lines {
    std::vector<CellLine> lines;
    Place place;
  };

  CellReader(MachineTable& table, const LayoutContext& context)
      : table_(table), context_(context), reader_(table, context) {}

  Lines cut(const Text& cell, std::optional<StateId> from);
  // With `in_sequence`, unguarded lines are always one alternative, as in an entry action.
  [[nodiscard]] std::vector<AlternativeText> alternatives(const Lines& cell, bool in_sequence = false) const;

 private:
  void refuse_slips(const CellLine& line, bool is_alone, const Place& place) const;
  [[nodiscard]] std::vector<CellLine> without_confirmations(const Lines& cell) const;

  MachineTable& table_;
  const LayoutContext& context_;
  LineReader reader_;
  std::size_t one_line_transitions_ = 0;  // with actions and a target
  std::size_t bare_targets_ = 0;
  std::size_t marked_targets_ = 0;
};

// Turns "else" into the negation of its siblings, so that it keeps its meaning among other alternatives.
void spell_out_otherwise(std::vector<AlternativeText>& siblings);

// The alternatives of an event that has its actions in one row and its targets in another.
std::vector<AlternativeText> combine(std::vector<AlternativeText> actions, std::vector<AlternativeText> targets);

}  // namespace hanrei::tables

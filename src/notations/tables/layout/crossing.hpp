#pragma once

#include "notations/tables/layout/cell_reader.hpp"

namespace hanrei::tables {

// The cells where one state meets one event: usually one, but an event or a state may take up several lines.
struct Crossing {
  struct Piece {
    CellReader::Lines cell;
    std::string guard;  // from the labels
    bool has_label = true;
    bool is_dash = false;
  };

  // Whether two pieces are the actions and the target of one transition, rather than two alternatives.
  enum class Stacking : std::uint8_t { no, perhaps, yes };

  std::vector<Piece> pieces;

  [[nodiscard]] Stacking stacking() const;
  [[nodiscard]] std::vector<AlternativeText> alternatives(const CellReader& reader, bool stacked,
                                                          bool in_sequence) const;
};

}  // namespace hanrei::tables

#include "notations/tables/layout/crossing.hpp"

#include <algorithm>

namespace hanrei::tables {
namespace {

using Alternatives = std::vector<AlternativeText>;
using Stacking = Crossing::Stacking;

Stacking stacking_of(const std::vector<CellLine>& actions, const std::vector<CellLine>& targets) {
  const auto has_actions = [](const CellLine& line) { return !line.actions.empty(); };
  if (actions.empty() || std::ranges::none_of(targets, &CellLine::has_target) ||
      std::ranges::any_of(targets, has_actions) || std::ranges::any_of(actions, &CellLine::has_target)) {
    return Stacking::no;
  }
  const GuardText& above = actions.front().guard;
  const GuardText& below = targets.front().guard;
  if (below.otherwise || (above.otherwise && !below.empty())) return Stacking::no;
  return above.empty() || below.empty() || above.holds == below.holds ? Stacking::yes : Stacking::perhaps;
}

void add_label_guard(const Crossing& crossing, const std::string& written, Alternatives& alternatives) {
  GuardText label;
  add_guard(label, written);
  if (label.empty()) return;
  for (const Crossing::Piece& other : crossing.pieces) {
    GuardText sibling;
    add_guard(sibling, other.guard);
    if (label.otherwise && !sibling.holds.empty()) label.fails.push_back(sibling.holds);
  }
  spell_out_otherwise(alternatives);
  for (AlternativeText& alternative : alternatives) {
    alternative.guard.holds.insert(alternative.guard.holds.begin(), label.holds.begin(), label.holds.end());
    alternative.guard.fails.insert(alternative.guard.fails.end(), label.fails.begin(), label.fails.end());
    alternative.guard.otherwise = label.otherwise && label.fails.empty();
  }
}

bool is_bare_mark(const AlternativeText& alternative) {
  return alternative.guard.empty() && alternative.outcome != Outcome::step;
}

}  // namespace

Stacking Crossing::stacking() const {
  if (pieces.size() != 2 || pieces[0].guard != pieces[1].guard) return Stacking::no;
  return std::max(stacking_of(pieces[0].cell.lines, pieces[1].cell.lines),
                  stacking_of(pieces[1].cell.lines, pieces[0].cell.lines));
}

Alternatives Crossing::alternatives(const CellReader& reader, bool stacked, bool in_sequence) const {
  if (stacked) {
    Alternatives both =
        combine(reader.alternatives(pieces[0].cell, in_sequence), reader.alternatives(pieces[1].cell, in_sequence));
    add_label_guard(*this, pieces[0].guard, both);
    return both;
  }
  const bool has_several =
      std::ranges::count_if(pieces, [](const Piece& piece) { return !piece.cell.lines.empty() && !piece.is_dash; }) > 0;
  Alternatives all;
  for (const Piece& piece : pieces) {
    if (piece.is_dash && piece.guard.empty() && (has_several || !all.empty())) continue;  // it only fills the row
    Alternatives own = reader.alternatives(piece.cell, in_sequence);
    add_label_guard(*this, piece.guard, own);
    if (!piece.has_label && !own.empty() && own.front().guard.empty() && own.front().outcome == Outcome::step &&
        !all.empty()) {
      throw InputError(
          piece.cell.place,
          "this cell has no header, and no guard that would make it one more alternative of the cell before it",
          "name its state and its event, or give it a guard");
    }
    std::ranges::move(own, std::back_inserter(all));
  }
  // A mark on a line of its own, beside lines with guards, is for what they leave over.
  if (pieces.size() > 1 && !std::ranges::all_of(all, is_bare_mark)) {
    if (std::ranges::any_of(all, [](const AlternativeText& other) { return other.guard.otherwise; }))
      std::erase_if(all, is_bare_mark);
    for (AlternativeText& alternative : all) alternative.guard.otherwise |= is_bare_mark(alternative);
  }
  return all;
}

}  // namespace hanrei::tables

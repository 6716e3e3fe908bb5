#include "notations/tables/semantics/coverage.hpp"

#include <fmt/format.h>

#include "notations/tables/semantics/lowering.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// Several alternatives may stand in one place.
bool is_never_taken(const Design& design, const Cell& cell, const Place& place, std::span<const std::uint8_t> marks) {
  return std::ranges::none_of(cell.alternatives, [&](const Alternative& alternative) {
    return alternative.place.cell == place.cell && marks[taken_mark(design, alternative.number)] != 0;
  });
}

std::string alternative_name(const Machine& machine, StateId state, const Event& event, const Cell& cell,
                             std::size_t number) {
  if (machine.is_rules) return fmt::format("{} for {}", cell.alternatives[number].rule, quoted_text(event.name));
  const std::string which = cell.alternatives.size() == 1 ? "" : fmt::format("alternative {} of ", number + 1);
  return fmt::format("{}{} in {}", which, quoted_text(event.name), quoted_text(machine.states->display_name(state)));
}

void add_unreached_cells(const Design& design, const Machine& machine, std::span<const std::uint8_t> marks,
                         Diagnostics& found) {
  std::vector<std::string> idle_marks;
  std::vector<Place> idle_places;
  for (const auto& [key, cell] : machine.cells) {
    const Event& event = machine.events[key.second];
    if (event.role != Event::Role::external && event.role != Event::Role::queued) continue;
    for (std::size_t i = 0; i < cell.alternatives.size(); ++i) {
      const Alternative& alternative = cell.alternatives[i];
      if (marks[taken_mark(design, alternative.number)] != 0) continue;
      if (alternative.outcome == Outcome::step) {
        found.push_back({Severity::warning, alternative.place,
                         "no run reaches " + alternative_name(machine, key.first, event, cell, i), "unreached-cell"});
        if (is_never_taken(design, cell, alternative.place, marks)) found.back().unreached = {alternative.place};
      } else if (event.role == Event::Role::queued &&
                 (alternative.outcome == Outcome::ignore || alternative.outcome == Outcome::defer)) {
        idle_marks.push_back(alternative.place.cell);
        if (is_never_taken(design, cell, alternative.place, marks)) idle_places.push_back(alternative.place);
      }
    }
  }
  if (idle_marks.empty()) return;
  found.push_back({Severity::note, machine.place,
                   "no run reaches these cells that ignore or defer an event: " + listed(idle_marks), "unreached-mark",
                   std::move(idle_places)});
}

}  // namespace

Diagnostics describe_coverage(const Design& design, std::span<const std::uint8_t> marks, bool complete) {
  Diagnostics found;
  for (std::size_t number = 0; number < design.machines.size(); ++number) {
    const Machine& machine = design.machines[number];
    if (marks[full_queue_mark(number)] != 0) {
      const std::string_view consequence = machine.when_full == Machine::WhenFull::wait
                                               ? "senders wait; a longer one may allow more"
                                           : machine.when_full == Machine::WhenFull::drop ? "events are dropped"
                                                                                          : "one more is an overflow";
      found.push_back(
          {Severity::note, machine.place,
           fmt::format("the queue of {} (length {}) was full, where {}", machine.name, machine.capacity, consequence),
           "queue-full"});
    }
    if (complete) add_unreached_cells(design, machine, marks, found);
  }
  return found;
}

}  // namespace hanrei::tables

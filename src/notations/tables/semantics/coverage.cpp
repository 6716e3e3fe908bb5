#include "notations/tables/semantics/coverage.hpp"

#include <fmt/format.h>

#include "notations/tables/semantics/lowering.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

void add_unreached_cells(const Design& design, const Machine& machine, std::span<const std::uint8_t> marks,
                         Diagnostics& found) {
  std::vector<std::string> idle_marks;
  for (const auto& [key, cell] : machine.cells) {
    const Event& event = machine.events[key.second];
    if (event.role != Event::Role::external && event.role != Event::Role::queued) continue;
    for (std::size_t i = 0; i < cell.alternatives.size(); ++i) {
      const Alternative& alternative = cell.alternatives[i];
      if (marks[taken_mark(design, alternative.number)] != 0) continue;
      if (alternative.outcome == Outcome::step) {
        const std::string which = cell.alternatives.size() == 1 ? "" : fmt::format("alternative {} of ", i + 1);
        found.push_back({Severity::warning, alternative.place,
                         fmt::format("no run reaches {}{} in {}", which, quoted_text(event.name),
                                     quoted_text(machine.states->display_name(key.first))),
                         "unreached-cell"});
      } else if (event.role == Event::Role::queued &&
                 (alternative.outcome == Outcome::ignore || alternative.outcome == Outcome::defer)) {
        idle_marks.push_back(alternative.place.cell);
      }
    }
  }
  if (idle_marks.empty()) return;
  found.push_back({Severity::note, machine.place,
                   "no run reaches these cells that ignore or defer an event: " + listed(idle_marks),
                   "unreached-mark"});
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

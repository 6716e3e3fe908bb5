#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/lint/example_search.hpp"
#include "notations/tables/lint/lint.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

class CellLint {
 public:
  CellLint(const Design& design, const Machine& machine, Diagnostics& found)
      : design_(design), machine_(machine), found_(found) {}

  void find_holes(std::size_t number) {
    const Event& event = machine_.events[number];
    std::vector<std::string> missing;
    for (const StateId leaf : machine_.states->leaves()) {
      std::vector<Expr> guards;
      const Place* place = nullptr;
      bool exhaustive = false;
      for (const StateId owner : machine_.states->lineage(leaf)) {
        const Cell* cell = machine_.cell(owner, number);
        if (cell == nullptr) continue;
        if (place == nullptr || (guards.empty() && !cell->alternatives.empty())) place = &cell->place;
        for (const Alternative& alternative : cell->alternatives) guards.push_back(alternative.guard);
        exhaustive |= cell->exhaustive;
      }
      if (exhaustive || (guards.empty() && machine_.blank)) continue;
      if (place == nullptr) {
        missing.push_back(machine_.states->display_name(leaf));
      } else if (guards.empty()) {
        warn(*place,
             fmt::format("nothing is said about {}; write / to ignore it, or × if it cannot happen",
                         meeting(leaf, number)),
             "hole");
      } else if (const auto example = event.role == Event::Role::queued
                                          ? find_example(design_, negation(any_of(guards)))
                                          : std::nullopt) {
        warn(*place, fmt::format("no guard holds for {}{}; add an [else]", meeting(leaf, number), when(*example)),
             "hole");
      }
    }
    if (missing.empty()) return;
    warn(event.place, fmt::format("nothing is said about {} in {}", quoted_text(event.name), listed(missing)), "hole");
  }

  void find_overlap(StateId state, std::size_t event, const Cell& cell) {
    std::vector<const Alternative*> coded;
    for (const Alternative& alternative : cell.alternatives) {
      if (!has_prose(alternative.guard)) coded.push_back(&alternative);
    }
    // One search for each alternative, against all before it, keeps a long cell from costing its square in searches.
    std::vector<Expr> earlier;
    for (const Alternative* second : coded) {
      const bool overlaps =
          !second->is_otherwise && find_example(design_, guarded::all_of({second->guard, any_of(earlier)}));
      for (std::size_t i = 0; overlaps && i < earlier.size(); ++i) {
        const auto example = find_example(design_, guarded::all_of({second->guard, earlier[i]}));
        if (!example) continue;
        const Alternative* first = cell.alternatives.data();
        warn(second->place,
             fmt::format("alternatives {} and {} of {} both apply{}; each is explored", coded[i] - first + 1,
                         second - first + 1, meeting(state, event), when(*example)),
             "overlap");
        return;
      }
      earlier.push_back(second->is_otherwise ? 0 : second->guard);
    }
  }

 private:
  [[nodiscard]] bool has_prose(const Expr& guard) const {
    InputSet inputs;
    add_inputs(guard, inputs);
    return std::ranges::any_of(inputs,
                               [&](std::uint32_t input) { return design_.inputs[input].role == Input::Role::prose; });
  }

  [[nodiscard]] std::string meeting(StateId state, std::size_t event) const {
    return fmt::format("{} in {}", quoted_text(machine_.events[event].name),
                       quoted_text(machine_.states->display_name(state)));
  }

  static std::string when(const std::string& example) { return example.empty() ? "" : " when " + example; }

  void warn(const Place& place, std::string message, std::string code) {
    found_.push_back({Severity::warning, place, std::move(message), std::move(code)});
  }

  const Design& design_;
  const Machine& machine_;
  Diagnostics& found_;
};

}  // namespace

void lint_cells(const Design& design, const Budget& budget, Diagnostics& found) {
  for (const Machine& machine : design.machines) {
    if (machine.is_rules) continue;
    CellLint lint(design, machine, found);
    const auto is_event = [&](std::size_t number) {
      return machine.events[number].role == Event::Role::external || machine.events[number].role == Event::Role::queued;
    };
    for (std::size_t event = 0; event < machine.events.size(); ++event) {
      budget.check();
      if (is_event(event)) lint.find_holes(event);
    }
    for (const auto& [key, cell] : machine.cells) {
      budget.check();
      if (cell.alternatives.size() > 1) lint.find_overlap(key.first, key.second, cell);
    }
  }
}

}  // namespace hanrei::tables

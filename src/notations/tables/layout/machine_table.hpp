#pragma once

#include <functional>
#include <unordered_set>

#include "notations/tables/layout/marks.hpp"
#include "notations/tables/layout/state_tree.hpp"
#include "support/budget.hpp"

namespace hanrei::tables {

// A guard as written: all of `holds`, and none of the conjunctions in `fails`.
struct GuardText {
  std::vector<std::string> holds;
  std::vector<std::vector<std::string>> fails;
  bool otherwise = false;  // and no other alternative of the cell applies

  [[nodiscard]] bool empty() const { return holds.empty() && fails.empty() && !otherwise; }
};

// One way to react to an event. The target is known; guards and actions are still text.
struct AlternativeText {
  GuardText guard;
  std::vector<std::string> actions;
  std::optional<StateId> target;
  bool stays = false;  // it says in so many words that the state is kept
  Outcome outcome = Outcome::step;
  Place place;
};

struct CellText {
  std::vector<AlternativeText> alternatives;  // none if it is blank
  Place place;
};

// A machine, whatever the layout it was written in.
struct MachineTable {
  std::string name;
  Place place;
  StateTree states;
  std::vector<Text> events;  // with their parameter lists
  std::map<std::pair<StateId, std::size_t>, CellText> cells;
  std::optional<AlternativeText> start;  // an initial transition beside the table
  std::string layout;
  Marks marks;
  bool lists_transitions = false;  // so a pair that is missing has no cell

  // Finds or adds an event.
  std::size_t event(const Text& label);
  // The end of a diagram that was drawn with [*] at both ends.
  static constexpr std::string_view final_state = "(end)";

 private:
  std::map<std::string, std::size_t> event_numbers_;
};

enum class Orientation : std::uint8_t { states_across, states_down };

// What the reserved tables say that bears on reading the others.
struct LayoutContext {
  std::unordered_set<std::string> phrases;    // of the Glossary
  std::unordered_set<std::string> variables;  // by name
  std::optional<Orientation> orientation;
  std::vector<std::string> final_states;
  Marks marks;
  const Budget* budget = nullptr;
  Diagnostics* diagnostics = nullptr;
};

// Each gives nothing if the sheet does not have its layout, and throws InputError if it has but is faulty.
std::optional<MachineTable> read_transition_list(const Sheet& sheet, const LayoutContext& context);
std::optional<MachineTable> read_matrix(const Sheet& sheet, const LayoutContext& context);

// Splits "coin [credit < 3]" into the event and its guard.
std::pair<std::string, std::string> split_event_label(std::string_view label);
void add_guard(GuardText& guard, std::string_view written);

}  // namespace hanrei::tables

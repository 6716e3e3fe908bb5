#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "notations/tables/containers/sheet.hpp"

namespace hanrei::tables {

using StateId = std::size_t;

// A machine's states, nested, each under all the names that it goes by.
class StateTree {
 public:
  static constexpr std::size_t deepest_nesting = 32;

  struct State {
    std::string name;
    Place place;
    std::optional<StateId> parent;
    std::vector<StateId> children;
    // Leaves are numbered depth first, so those of one state are a range.
    std::size_t first_leaf = 0;
    std::size_t last_leaf = 0;
  };

  // Finds or adds the state that a header names, from the outermost label to its own. Each label may carry an ID,
  // a description or an "(initial)".
  StateId add(const std::vector<Text>& path);
  void add_alias(StateId state, const std::string& alias);
  // Call once, after the last add().
  void number_leaves();

  // Of several states with that name, the one nearest to `from`; none if that does not settle it.
  [[nodiscard]] std::optional<StateId> find(std::string_view name, std::optional<StateId> from = {}) const;
  // Throws InputError, with a suggestion.
  [[nodiscard]] StateId require(const Text& name, std::string_view machine) const;

  [[nodiscard]] const State& operator[](StateId state) const { return states_[state]; }
  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] const std::vector<StateId>& leaves() const { return leaves_; }
  [[nodiscard]] const std::vector<std::string>& all_names() const { return all_names_; }
  [[nodiscard]] bool knows(std::string_view name) const { return by_name_.contains(std::string(name)); }
  // With its parents' names, if it needs them.
  [[nodiscard]] std::string display_name(StateId state) const;
  // The state, its parent, and so on.
  [[nodiscard]] std::vector<StateId> lineage(StateId state) const;
  [[nodiscard]] bool encloses(StateId outer, StateId inner) const;
  // The leaf that entering a state leads to; with no state, where the machine starts.
  [[nodiscard]] StateId default_leaf(std::optional<StateId> state) const;

 private:
  StateId add_child(std::optional<StateId> parent, const Text& label);
  void number(StateId state);

  std::vector<State> states_;
  std::vector<StateId> roots_;
  std::vector<StateId> leaves_;
  std::map<std::optional<StateId>, StateId> marked_initial_;  // by parent
  std::map<std::pair<std::optional<StateId>, std::string>, StateId> by_parent_;
  std::unordered_map<std::string, std::vector<StateId>> by_name_;
  std::vector<std::string> all_names_;
};

// A label first by its name proper, then by the other ways to refer to it: "S01: Idle" is also "S01" and "Idle".
std::vector<std::string> names_in_label(std::string_view label);

// Splits labels such as "On.Idle" and "On/Busy" into paths, where the first part is shared or is a label itself.
void split_nested_names(std::vector<std::vector<Text>>& paths);

}  // namespace hanrei::tables

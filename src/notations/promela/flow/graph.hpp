#pragma once

#include "notations/promela/flow/elements.hpp"
#include "support/budget.hpp"

namespace hanrei::promela {

// One step of a process.
struct Transition {
  const Statement* statement = nullptr;  // null if it does nothing, or removes the process
  Token start;
  std::string_view text;
  std::uint32_t target = 0;
  bool keeps_control = false;
  bool is_in_d_step = false;

  [[nodiscard]] bool is(Statement::Form form) const { return statement != nullptr && statement->form == form; }
};

// The transitions of a location, and which of them shut out which.
struct Choice {
  enum class Form : std::uint8_t {
    single,
    any,   // each part that is enabled
    first  // only the first that is: for "else", "unless" and d_step
  };

  Form form = Form::any;
  std::uint32_t transition = 0;
  std::vector<Choice> parts;
};

void for_each_transition(const Choice& choice, const std::function<void(std::uint32_t)>& visit);

struct Location {
  Choice choice;
  Position at;
  LabelKinds labels;
  std::uint32_t number = 0;  // what pc_value() gives
  bool may_be_held = false;
  bool is_in_d_step = false;
  std::string_view first_label;  // by the alphabet
};

// The locations that a process can stop at.
struct Graph {
  static constexpr std::uint32_t absent = 0;  // not started, or removed
  static constexpr std::uint32_t start = 1;

  std::vector<Location> locations;
  std::vector<Transition> transitions;
  std::multimap<std::string_view, std::uint32_t> labels;
  std::vector<std::uint32_t> receiving;       // the locations that have a receive, in order
  std::optional<std::uint32_t> end;           // at the closing brace, if a process can get there
  std::vector<const Statement*> unreachable;  // by any path

  [[nodiscard]] std::optional<std::string_view> label_of(std::uint32_t location) const {
    const std::string_view label = locations[location].first_label;
    return label.empty() ? std::nullopt : std::optional(label);
  }
};

Graph graph_of(const Proctype& proctype, const Spec& spec, const Budget& budget);

}  // namespace hanrei::promela

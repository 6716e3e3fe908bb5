#pragma once

#include "notations/eventb/formulas/typing.hpp"
#include "notations/eventb/project/project.hpp"

// A component that is checked, typed and flattened.
namespace hanrei::eventb {

// An axiom, invariant, guard, witness or variant.
struct Labelled {
  std::string label;
  Formula formula;
  bool is_theorem = false;
  Place place;
  std::string component;  // where it is written
};

struct Action {
  std::string label;
  Assignment assignment;
  Place place;
  std::string component;
};

// With all that it inherits by extension, which comes first.
struct Event {
  std::string label;
  Place place;
  Convergence convergence = Convergence::ordinary;
  std::vector<std::string> refines;  // events of the abstract machine; INITIALISATION names its own
  std::vector<Symbol> parameters;
  std::vector<Labelled> guards;
  std::vector<Labelled> witnesses;  // labelled with an abstract parameter, or x' for a variable that disappears
  std::vector<Action> actions;      // simultaneous; no variable is assigned twice

  [[nodiscard]] bool is_initialisation() const { return label == initialisation; }
};

// A context alone is one with no variables and no events.
struct Machine {
  std::string name;
  Place place;
  bool is_context = false;
  std::vector<std::string> sets;  // these three are of all contexts in sight, the most abstract first
  std::vector<Symbol> constants;
  std::vector<Labelled> axioms;
  std::vector<Symbol> variables;  // the state: those that this machine lists
  // Of the whole chain, the most abstract first. They may mention variables that have disappeared.
  std::vector<Labelled> invariants;
  std::vector<Symbol> disappeared;
  std::vector<Labelled> variants;
  // INITIALISATION is always there, and first. A variable that it does not assign starts with any value.
  std::vector<Event> events;
  std::shared_ptr<const Machine> abstract;

  [[nodiscard]] const Event* find_event(std::string_view label) const;
  // The sets, constants and variables.
  [[nodiscard]] Scope scope() const;
};

// Checks the component and all that it rests on. Throws InputError with every fault.
std::shared_ptr<const Machine> flatten(const Project& project, std::string_view component, Diagnostics& diagnostics);
// The same for each of Project::named, in that order; what they share is checked once.
std::vector<std::shared_ptr<const Machine>> flatten_named(const Project& project, Diagnostics& diagnostics);

// The machine to work on: `wanted`, or else the only one of Project::named that no other refines. Throws InputError.
std::string chosen_machine(const Project& project, std::string_view wanted = {});

// A predicate or expression that the user typed, over the scope. Throws InputError.
Formula read_formula(const std::string& text, Scope scope);

}  // namespace hanrei::eventb

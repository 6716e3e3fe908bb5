#pragma once

#include "bridges/conformance/binding/members.hpp"
#include "engine/notation.hpp"
#include "notations/tables/semantics/system.hpp"

namespace hanrei::conformance {

// A parameter that rules can talk about, or a field of one.
struct Slot {
  std::string name;  // "amount", "order.total"
  std::size_t parameter = 0;
  const Field* field = nullptr;
  std::string_view type;
  std::optional<std::uint32_t> input;  // of the design, if the rules read it
  std::vector<JavaValue> tried;        // by the driver
  bool is_sampled = false;             // those are not all of its type's
};

struct Action {
  std::string name;
  Place place;
  const Method* method = nullptr;
  const Class* receiver = nullptr;  // as it was named; it may inherit the method
  std::size_t process = 0;
  std::size_t event = 0;
  std::vector<Slot> slots;
  std::vector<std::size_t> sources;        // those that its rules read
  std::vector<std::uint32_t> free_inputs;  // prose, and the like: any value will do
};

// An element of a variable, or a machine's state, and where the code keeps it.
struct Observer {
  std::string name;
  Text cell;
  std::uint32_t variable = 0;
  std::size_t element = 0;
  Path path;
};

// An Environment variable, and the method that it replaces.
struct Source {
  std::string name;
  Place place;
  std::uint32_t input = 0;
  const Method* method = nullptr;
  std::vector<JavaValue> values;  // in the order of its domain
  bool is_read_by_rules = false;
};

// A specification, and what its names stand for in the code: the paper's action model.
struct Binding {
  // Throws InputError. What is questionable goes to `diagnostics`.
  Binding(const engine::Request& request, const tables::Document& document, std::shared_ptr<const CodeBase> code_base,
          const Budget& budget, Diagnostics& diagnostics);

  [[nodiscard]] const tables::Design& design() const { return *system.design; }
  // The action that a call of this method is, or of one that it overrides.
  [[nodiscard]] std::optional<std::size_t> action_of(const Method& method) const;

  std::shared_ptr<const CodeBase> code;
  Vocabulary vocabulary;
  tables::System system;
  std::vector<engine::PredicateId> conditions;  // those of the request
  std::vector<Action> actions;
  std::vector<Observer> observers;
  std::vector<Source> sources;
  std::map<std::string, const Class*> exceptions;  // by the names in the rules
  std::vector<const Class*> watched;               // the classes whose latest object the observers start from
};

// A draft of the Actions table, with a row for each action of the specification that has none, and for each other
// method that changes something.
engine::Exhibit suggest_actions(const tables::Document& document, const CodeBase& code);

}  // namespace hanrei::conformance

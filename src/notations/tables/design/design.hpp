#pragma once

#include <map>
#include <variant>

#include "engine/goal.hpp"
#include "notations/tables/design/term.hpp"
#include "notations/tables/layout/marks.hpp"

namespace hanrei::tables {

// A part of the state.
struct Variable {
  enum class Role : std::uint8_t { declared, control, internal };

  std::string name;
  Role role = Role::declared;
  DomainRef domain;
  std::vector<std::uint32_t> dimensions;
  guarded::Variable storage;  // its id is the position in Design::variables
  std::vector<Integer> initial;
};

// A value that is no part of the state: a step that reads it is explored for each value.
struct Input {
  enum class Role : std::uint8_t { environment, prose, parameter, self, configuration };

  std::string name;
  Role role = Role::environment;
  DomainRef domain;
  guarded::Local local;  // its id is the position in Design::inputs
  Expr allowed = 1;
};

struct Assignment {
  std::uint32_t variable = 0;
  Expr index;
  Expr value;
};

struct Send {
  std::size_t machine = 0;
  Expr instance;
  std::size_t event = 0;
  std::vector<Expr> arguments;  // as stored
};

using Action = std::variant<Assignment, Send>;

// "returns x + 1" or "throws Refused". Only code is held to it; in a design alone it is a label.
struct Reply {
  std::string thrown;
  Term value;
  std::size_t after = 0;  // so many of the actions
  Text text;
};

struct Effect {
  std::vector<Action> actions;
  std::vector<std::string> prose;
  std::optional<Reply> reply;

  void append(const Effect& more);
};

struct Alternative {
  std::size_t number = 0;  // within the design
  Expr guard = 1;
  Outcome outcome = Outcome::step;
  Effect effect;
  std::optional<StateId> target;
  Place place;
  bool is_otherwise = false;
  std::string caption;  // " [guard] / action", as it was written
  std::string rule;     // "rule 3", in a decision table
};

struct Cell {
  std::vector<Alternative> alternatives;
  bool exhaustive = false;  // by its form: it has an "else", or an alternative without a guard
  Place place;
};

struct Event {
  enum class Role : std::uint8_t { external, queued, entry, exit };

  std::string name;
  Place place;
  Role role = Role::external;
  std::vector<std::uint32_t> parameters;  // inputs
  Interval messages;                      // the codes that stand for it in a queue, one for each list of arguments
};

struct Machine {
  enum class WhenFull : std::uint8_t { wait, error, drop };
  struct Queue {
    std::uint32_t length;  // variables
    std::uint32_t items;
  };

  std::string name;
  Place place;
  std::shared_ptr<const StateTree> states;
  std::vector<Event> events;
  std::map<std::pair<StateId, std::size_t>, Cell> cells;  // by state and event
  std::optional<Outcome> blank;                           // if a legend gives blank cells a meaning
  bool lists_transitions = false;
  bool is_rules = false;  // the decision tables: one state, and their actions as events

  std::uint32_t capacity = 2;
  WhenFull when_full = WhenFull::wait;
  StateId initial = 0;
  Effect start;
  std::vector<StateId> final_states;
  bool is_environment = false;
  std::uint32_t count = 1;
  bool has_instances = false;

  std::uint32_t control = 0;  // variable
  std::uint32_t self = 0;     // input
  std::optional<Queue> queue;

  [[nodiscard]] const Cell* cell(StateId state, std::size_t event) const;
  [[nodiscard]] bool is_final(StateId leaf) const;
  [[nodiscard]] std::string instance_name(std::size_t instance) const;
  [[nodiscard]] std::size_t event_of(Integer message) const;
};

// A row of the Conflicts table.
struct ConflictRow {
  // "M", "M[1]", "M.event" or "M.event(1)"; what it leaves out may be anything.
  struct Pattern {
    std::string text;
    std::size_t machine = 0;
    std::optional<Integer> instance;
    std::optional<std::size_t> event;
    std::vector<Integer> arguments;  // as stored
  };

  std::vector<Pattern> triggered;
  std::vector<Pattern> untriggered;
  std::vector<Pattern> expected;
  std::vector<Pattern> forbidden;
  std::size_t goal = 0;
};

struct Rule {
  std::string name;
  Place place;
  std::vector<Expr> tests;  // one for each entry; equal entries share a node
  std::string outcome;      // its results, as written
  bool is_otherwise = false;
  bool gives_way = false;  // to the rules before it
};

// The rules of the decision tables for one action.
struct RuleSet {
  std::string action;  // empty if the table names none
  Place place;
  std::vector<Rule> rules;
};

struct Properties {
  std::vector<engine::Goal> goals;
  std::vector<Expr> conditions;  // predicate 0 is "at rest", and these follow it
  std::vector<ConflictRow> conflicts;

  [[nodiscard]] const Expr& condition(engine::PredicateId predicate) const {
    return conditions[static_cast<std::size_t>(predicate) - 1];
  }
};

class Symbols;

// A design with every name resolved and every type checked.
struct Design {
  std::vector<Variable> variables;
  std::vector<Input> inputs;
  std::vector<Machine> machines;
  std::vector<RuleSet> rule_sets;
  Properties properties;
  std::shared_ptr<Symbols> symbols;  // for expressions that are read later
  std::size_t alternatives = 0;
  std::size_t elements = 0;  // of all variables

  // `initial` has a value for each element. Throws InputError when the state gets too large.
  std::uint32_t add_variable(Variable variable, const Place& place);
  std::uint32_t add_input(std::string name, Input::Role role, DomainRef domain);

  [[nodiscard]] Expr read(std::uint32_t variable, const Expr& index = 0) const;
  [[nodiscard]] Expr message_of(const Send& send) const;
  // The stored values of the event's parameters.
  [[nodiscard]] std::vector<Expr> arguments_of(const Event& event, const Expr& message) const;
  // "coin(100)"
  [[nodiscard]] std::string show_message(const Machine& machine, Integer message) const;
};

// "grid[1][2]"
std::string element_name(const std::string& name, std::span<const std::uint32_t> dimensions, std::size_t element);

void for_each_expression(const Action& action, const std::function<void(const Expr&)>& visit);
Action rewritten(Action action, const std::function<Expr(const Expr&)>& replace);

}  // namespace hanrei::tables

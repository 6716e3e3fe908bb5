#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::engine {

// The numbers are the exit statuses.
enum class Verdict : std::uint8_t { holds = 0, violated = 1, error = 2, inconclusive = 3 };

enum class Kind : std::uint8_t {
  assertion,
  deadlock,
  livelock,
  invariant,
  ltl,
  reachability,
  refinement,
  nondeterminism,
  runtime_error,
  impossible_event,
  unhandled_event,
  race,
  precondition,
  postcondition,
  exception,
  conformance,
  overflow  // the last
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(Kind kind);
std::optional<Kind> kind_named(std::string_view name);

struct NamedValue {
  std::string name;
  std::string value;

  friend bool operator==(const NamedValue&, const NamedValue&) = default;
};

// What comes into being has no value before, and what ceases to be has none after.
struct Change {
  std::string name;
  std::string from;
  std::string to;

  [[nodiscard]] bool is_of_value() const { return !from.empty() && !to.empty(); }
  friend bool operator==(const Change&, const Change&) = default;
};

// Something that waits in a queue. A machine's own queue goes by the name of that actor.
struct Message {
  std::string queue;
  std::string text;
};

// An actor's part in a step: positions in Original::diagrams() and among the arrows of that.
struct Move {
  std::string actor;
  std::uint32_t diagram = 0;
  std::uint32_t arrow = 0;
};

struct StepDescription {
  std::string actor;
  std::string event;
  Place place;
  std::vector<NamedValue> inputs;  // what the step saw of the world
  std::vector<std::string> notes;  // what it did that is no change of state
  std::vector<Move> moves;         // the actor's, and then those of any that join in; none if the step fails
  std::optional<Message> takes;
  std::vector<Message> sends;
  std::vector<std::string> outputs;  // those of the notes that the world outside can see
  std::string handed_over;           // what those that join in are given
  bool is_stimulus = false;          // the event comes from outside the model
  std::vector<Place> other_places;   // to be marked with it, such as the rule that a line of code follows
};

struct TraceStep {
  StepDescription description;
  std::vector<Change> changes;
  bool fails = false;
};

struct Trace {
  std::vector<NamedValue> initial;
  std::vector<TraceStep> steps;
  std::vector<NamedValue> last;
  std::optional<std::size_t> loop_start;  // the steps from here on repeat; if there are none, the last state does
  bool is_shortest = true;
};

struct TitledTrace {
  std::string title;
  Trace trace;
};

// Another place that has a part in a fault, such as the other access of a race.
struct Remark {
  Place place;
  std::string text;
};

struct Violation {
  Kind kind;
  std::string message;
  Place place;
  std::optional<Trace> trace;         // none when the fault is that no run exists
  std::string exclusion;              // a condition that the run meets, so that avoiding it excludes the run
  std::uint32_t cause = 0;            // tells apart the faults of one kind and place
  std::vector<TitledTrace> contrast;  // runs whose difference is the fault, to be shown side by side
  std::vector<Remark> remarks;
};

struct Check {
  std::string name;
  std::string statement;
  Place place;
  Verdict verdict = Verdict::inconclusive;
  std::string reason;                 // why it is inconclusive, or what became of a saved run
  std::vector<Violation> violations;  // shortest first
  std::optional<Trace> witness;
  bool is_vacuous = false;
  std::optional<std::size_t> departs_at;  // the step of a saved run that the model does not follow
};

struct Statistics {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;
  std::uint64_t memory = 0;
  Seconds time{};
  bool compiled = false;

  // Of one more search.
  void add(const Statistics& more);
};

struct SuiteFigures {
  std::string criterion;
  std::size_t cases = 0;
  std::size_t steps = 0;
  std::size_t targets = 0;
  std::size_t covered = 0;
};

enum class Tone : std::uint8_t { plain, good, doubtful, bad };

// A table of what a command found, beside its checks.
struct Exhibit {
  struct Row {
    std::vector<std::string> cells;
    Place place;  // the report marks it in the user's text, in this tone
    Tone tone = Tone::plain;
  };

  std::string name;  // its member in JSON, where a row is an object with a member for each column
  std::string title;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  bool is_detail = false;  // a terminal shows it only with --verbose, and the report folds it
};

// The last line of a command that is not just a search.
struct Summary {
  std::string success;                                  // the word for the verdict `holds`, such as "proved"
  std::string text;                                     // "12 of 14 obligations"
  std::vector<std::pair<std::string, double>> figures;  // members for JSON
};

// The one outcome of a command: text, JSON and the exit status all come from it.
struct Result {
  std::vector<Check> checks;
  std::vector<std::string> assumptions;  // what narrowed the runs that were searched
  std::optional<std::string> value;      // of an expression
  std::optional<SuiteFigures> suite;
  std::optional<Statistics> statistics;
  std::optional<Limit> limit;
  Diagnostics diagnostics;
  std::vector<Exhibit> exhibits;
  std::optional<Summary> summary;
  std::string output;  // what a program that was run printed, if that could not go to the console

  [[nodiscard]] Verdict verdict() const;
};

}  // namespace hanrei::engine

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
  runtime_error,
  impossible_event,
  unhandled_event,
  overflow
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(Kind kind);

struct NamedValue {
  std::string name;
  std::string value;

  friend bool operator==(const NamedValue&, const NamedValue&) = default;
};

struct Change {
  std::string name;
  std::string from;
  std::string to;
};

struct StepDescription {
  std::string actor;
  std::string event;
  Place place;
  std::vector<NamedValue> inputs;  // what the step saw of the world
  std::vector<std::string> notes;  // what it did that is no change of state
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

struct Violation {
  Kind kind;
  std::string message;
  Place place;
  std::optional<Trace> trace;  // none when the fault is that no run exists
};

struct Check {
  std::string name;
  std::string statement;
  Place place;
  Verdict verdict = Verdict::inconclusive;
  std::string reason;                 // why it is inconclusive
  std::vector<Violation> violations;  // shortest first
  std::optional<Trace> witness;
  bool is_vacuous = false;
};

struct Statistics {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;
  std::uint64_t memory = 0;
  Seconds time{};
  bool compiled = false;
};

// The one outcome of a command: text, JSON and the exit status all come from it.
struct Result {
  std::vector<Check> checks;
  std::optional<Statistics> statistics;
  std::optional<Limit> limit;
  Diagnostics diagnostics;

  [[nodiscard]] Verdict verdict() const;
};

}  // namespace hanrei::engine

#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "guarded/expression.hpp"
#include "notations/promela/text/token.hpp"

namespace hanrei::promela {

using guarded::FaultId;
using guarded::Integer;
using guarded::Interval;

// As in SPIN, where both are bytes.
inline constexpr std::size_t most_processes = 255;
inline constexpr std::size_t most_channels = 255;

// A value that is stored is cut to the range.
struct Scalar {
  enum class Kind : std::uint8_t { number, truth, mtype, channel };

  Kind kind = Kind::number;
  Interval range;
  std::uint32_t mtype = 0;  // which set of names

  friend bool operator==(const Scalar& a, const Scalar& b) { return a.range.max == b.range.max; }
};

inline constexpr Interval byte_range{0, 255};
inline constexpr Interval int_range{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};

struct ChannelType {
  std::uint32_t capacity = 0;  // zero is a rendezvous
  std::vector<Scalar> fields;
};

// An expression with its names resolved.
struct Term {
  enum class Form : std::uint8_t {
    constant,
    variable,  // operands: the index among all its elements
    index,     // operands: a value that must be below `value`
    binary,
    negation,
    conjunction,
    disjunction,
    conditional,
    length,  // operands: a channel; likewise the next four
    is_empty,
    is_not_empty,
    is_full,
    is_not_full,
    poll,         // operands: a channel, and then a pattern for each field
    random_poll,  // likewise
    timeout,
    own_pid,
    process_count,
    last_pid,
    at_rest,    // every process is at an end label
    accepting,  // some process is at an accept label
    no_progress,
    enabled,  // operands: a pid; likewise the next two
    location_number,
    priority,
    remote_label,     // operands: a pid, if one is given
    remote_variable,  // operands: the variable, and then a pid if one is given
    run,              // operands: the arguments; `value` is the priority
    // Only in a pattern, where a variable takes the field and a constant must match it.
    match,  // operands: the value
    wildcard,
    // Only while it is being read.
    record,  // operands: all its scalars
    // Only in a formula.
    implication,
    equivalence,
    always,
    eventually,
    next,
    until,
    weak_until,
    release
  };

  Form form = Form::constant;
  Integer value = 0;
  std::vector<Term> operands;
  std::uint32_t subject = 0;  // a variable, a proctype, or the set of an mtype name
  guarded::Operator op = guarded::Operator::add;
  FaultId fault{};
  std::string text;  // a label, an mtype name, or the premise of an implication
  std::uint32_t depth = 1;

  // This term or the first below it that has the form, or null.
  [[nodiscard]] const Term* find(Form wanted) const;
  [[nodiscard]] bool has(Form wanted) const { return find(wanted) != nullptr; }
};

// One scalar field of a declared name, with an element for each index of the arrays that it lies in.
struct Variable {
  struct Segment {
    std::string_view name;
    std::uint32_t length = 0;  // zero if it is no array
  };

  std::vector<Segment> path;
  Scalar type;
  std::uint32_t length = 1;
  std::optional<std::uint32_t> proctype;
  std::vector<Term> initial;           // for the innermost array; the last one goes for the rest
  std::optional<ChannelType> channel;  // each element starts with a new channel of this type
  Position at;
  bool is_hidden = false;
  bool is_assigned = false;  // after its process has started

  [[nodiscard]] std::string name_of(std::uint32_t element) const;
};

// The braces around something, outermost first.
using ScopePath = std::vector<std::uint32_t>;

struct Statement;
using Sequence = std::vector<Statement>;

struct Statement {
  enum class Form : std::uint8_t {
    condition,     // terms: the condition
    otherwise,     // "else"
    assignment,    // terms: the target and the value
    assertion,     // terms: the condition
    print,         // terms: the arguments; `name` is the format
    send,          // terms: the channel and the fields
    receive,       // terms: the channel and the patterns
    set_priority,  // terms: the pid and the priority
    jump,          // `name` is the label, or is empty for "break"
    selection,     // branches: the options
    repetition,    // likewise
    block,         // branches: the body; likewise the next two
    atomic,
    d_step,
    unless  // branches: the main sequence and the escape
  };

  Form form = Form::condition;
  Token start;
  std::string text;
  std::vector<Term> terms;
  std::vector<Sequence> branches;
  std::string_view name;
  std::vector<Token> labels;
  ScopePath scope;
  FaultId fault{};
  FaultId misfit{};              // of a message with the wrong number of fields
  bool is_out_of_order = false;  // "!!" or "??"
  bool keeps_message = false;    // "?<...>"
  bool is_implicit = false;      // the user did not write it
};

struct Proctype {
  std::string name;
  Token start;
  std::vector<std::uint32_t> variables;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> parameters;  // a variable and an element
  std::optional<Term> provided;
  Sequence body;
  Token closing_brace;
  bool must_be_deterministic = false;
  std::set<std::string_view> labels;
  std::set<std::string, std::less<>> watched_labels;
  std::vector<std::uint32_t> runs;  // the proctypes that it starts, in the order of the text
};

// An ltl block or a never claim.
struct Property {
  std::string name;
  Position at;
  std::string text;
  std::optional<Term> formula;
  Proctype claim;
};

struct Fault {
  enum class Form : std::uint8_t { assertion, index, division, channel, too_many_processes };

  Form form;
  Position at;
  std::string subject;
};

// Faults whose place is that of the step.
enum class StepFault : std::uint8_t {
  blocked_in_d_step = guarded::first_free_fault,
  rendezvous_in_d_step,
  not_deterministic,
  trace_broken,
  trace_matched,
  end
};

inline FaultId id_of(StepFault fault) { return FaultId{static_cast<std::uint32_t>(fault)}; }

// A model as it was read.
struct Spec {
  struct Start {
    std::uint32_t proctype;
    Integer priority;
  };

  Sources sources;
  std::vector<std::vector<std::string_view>> mtypes{{}};  // each set's names, by value less one
  std::vector<Variable> variables;
  std::vector<Proctype> proctypes;
  std::vector<Start> active;  // by pid
  std::vector<Property> properties;
  std::vector<Term> conditions;   // those of the request
  std::optional<Proctype> trace;  // or "notrace"
  std::vector<Fault> faults;      // numbered from StepFault::end
  bool has_priorities = false;
  bool sets_priorities = false;
  bool reads_last_pid = false;

  FaultId add_fault(Fault fault) {
    faults.push_back(std::move(fault));
    return FaultId{static_cast<std::uint32_t>(static_cast<std::size_t>(StepFault::end) + faults.size() - 1)};
  }
};

}  // namespace hanrei::promela

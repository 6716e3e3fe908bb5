#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "notations/csp/syntax/sources.hpp"

namespace hanrei::csp {

// The comments give the parts. They stand in the order of scope: what a part binds, the later ones may use.
enum class Op : std::uint8_t {
  nothing,
  list,
  integer,
  boolean,
  character,
  name,
  local,       // a name, resolved: `number` is the slot of a variable,
  binder,      // or the slot that a pattern fills,
  definition,  // or a definition,
  symbol,      // or a definition that is a channel or a constructor
  wildcard,
  both,  // pattern @@ pattern
  tuple,
  dot,
  apply,      // function, arguments...
  lambda,     // a clause: a list of patterns for each pair of brackets, then the body
  let,        // body; once resolved, a list of its definitions follows
  condition,  // if, then, else
  negation,
  minus,
  length,
  conjunction,
  disjunction,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  add,
  subtract,
  multiply,
  divide,
  modulo,
  concatenate,
  sequence,  // these five: statements, items
  set,
  productions,
  relation,   // its items are pairs
  map,        // likewise
  range,      // an item: from, and perhaps to
  generator,  // a statement: source, pattern
  prefix,     // channel, fields, process; in a timed section also tock, and the function for durations
  output,
  input,   // the set or nothing, pattern
  choose,  // likewise
  stop,
  // Operators on processes: a set or nothing, statements, operands, and a set or relation for each operand.
  external,  // with a set, it synchronises
  internal,
  parallel,
  alphabetised,
  linked,
  sequential,
  interrupt,  // with a set, it synchronises
  timeout,
  exception,
  hide,
  project,
  rename,
  // Only in types, which also use name, tuple, dot, set, sequence and map, each with its element types as parts.
  function_type,    // arguments..., result
  dotable_type,     // fields, result
  extendable_type,  // a name for the fields, result
  type_scheme       // type, then for each constraint a name with its variable as a part
};

inline bool is_process_operator(Op op) { return op >= Op::external && op <= Op::rename; }

struct Declaration;

// An expression, a pattern or a type.
struct Expr {
  Op op = Op::nothing;
  Span span;
  std::vector<Expr> parts;
  std::int64_t number = 0;
  std::string name;
  std::shared_ptr<const std::vector<Declaration>> declarations;  // of a let, until it is resolved

  // These are filled in once names are resolved.
  std::uint32_t id = 0;
  std::uint32_t depth = 0;              // how many variables are in scope
  std::uint32_t frame_size = 0;         // the most that ever are, in its definition
  bool is_cheap = false;                // it calls nothing of the user's, so working it out early does no harm
  std::vector<std::uint32_t> captured;  // the slots of its free variables

  const Expr& operator[](std::size_t part) const { return parts[part]; }
};

enum class Semantics : std::uint8_t { traces, failures, failures_divergences, richer };

struct Assertion {
  enum class Form : std::uint8_t { refinement, deadlock_free, divergence_free, deterministic, has_trace };

  Form form = Form::refinement;
  Semantics semantics = Semantics::failures_divergences;
  bool is_negated = false;
  Span span;
  std::string text;
};

struct Declaration {
  enum class Form : std::uint8_t {
    value,       // pattern, expression
    function,    // clauses
    annotation,  // type scheme
    channel,     // its fields or nothing
    datatype,    // a name for each constructor, with its fields or nothing as a part
    subtype,
    nametype,
    transparent,
    external,
    print,
    assertion,  // process; specification, trace or nothing; the events under tau's priority or nothing
    module,     // parameters
    instance,   // module, arguments...
    timed       // the function for durations or nothing
  };

  Form form = Form::value;
  Span span;
  std::string name;
  std::vector<Expr> parts;
  std::vector<Declaration> members;
  bool is_exported = true;
  Assertion assertion;
};

// Makes a node that covers its parts.
Expr node(Op op, Span span, std::vector<Expr> parts = {});
Expr name_node(std::string name, Span span);

// An initialiser list would copy whole trees.
template <typename... Parts>
std::vector<Expr> moved(Parts... parts) {
  std::vector<Expr> all;
  all.reserve(sizeof...(parts));
  (all.push_back(std::move(parts)), ...);
  return all;
}

}  // namespace hanrei::csp

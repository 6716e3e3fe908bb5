#pragma once

#include "support/diagnostic.hpp"
#include "values/value.hpp"

namespace hanrei::csp {

using values::Kind;
using values::Value;
using values::Values;

// CSPm's own kinds of value. The comments give the tag, then the items.
namespace own {

constexpr Kind kind(int number) { return static_cast<Kind>(static_cast<int>(Kind::first_own) + number); }

inline constexpr Kind function = kind(0);   // its definition; the brackets given so far, captures, arguments
inline constexpr Kind process = kind(1);    // a Term
inline constexpr Kind described = kind(2);  // a set that is not listed: see Sets
inline constexpr Kind stream = kind(3);     // a position; a sequence, which counts from there, and what follows it
// These are yet to be worked out.
inline constexpr Kind thunk = kind(4);     // an expression; its captures
inline constexpr Kind appended = kind(5);  // two sequences
inline constexpr Kind counting = kind(6);  // the next number, and the first
inline constexpr Kind resumed = kind(7);   // a comprehension; a generator's position, what it has left, the variables
// These only mark results.
inline constexpr Kind unknown = kind(8);
inline constexpr Kind under_way = kind(9);
inline constexpr Kind failed = kind(10);

}  // namespace own

// The forms of a process, with their items.
enum class Term : std::uint8_t {
  // An operator has a set or relation, or else zero, and then its operands. They are in the order of Op.
  external,
  internal,
  parallel,
  alphabetised,  // with a tuple of alphabets
  linked,
  sequential,
  interrupt,
  timeout,
  exception,
  hide,
  project,
  rename,
  stop,
  skip,
  finished,  // what is left after termination
  call,      // a definition, its captures, its arguments
  prefix,    // an expression, its captures
  chosen,    // a prefix whose $ fields are filled: the expression, the event so far, the variables
  broken,    // the number of the error that working it out gave
  applied,   // a built-in definition, such as a compression, the process and any other arguments
  table      // the number of a table of transitions, and a state
};

// Errors that the evaluator tells apart from the others.
struct Unlistable : InputError {
  using InputError::InputError;
};
struct Circular : InputError {
  using InputError::InputError;
};
struct Bottomless : InputError {
  using InputError::InputError;
};

}  // namespace hanrei::csp

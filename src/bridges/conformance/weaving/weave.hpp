#pragma once

#include "bridges/conformance/binding/recipes.hpp"

// The user's classes are rewritten to tell a monitor what they do, so the JVM need know nothing of specifications.
namespace hanrei::conformance {

// The first argument of hanrei.Monitor.call().
enum class Signal : std::uint8_t {
  // A value, to be kept for the next `enters` or `completes`.
  null,
  number,
  truth,
  numeral,  // a number in decimal text
  text,
  constant,
  object,  // by the name of its class

  begins,     // an action, and in the upper half 1 if its object is not the one observed; gives a Nesting
  enters,     // after its slots
  ends,       // 0 if the call does not count
  unread,     // a value for an input that the rules read and the code did not, or -1
  assumed,    // that value
  reports,    // its result and the observers' values follow
  completes,  // 1 if it throws

  asks,     // for the value of a source
  answers,  // a source, and in the upper half that value
  chooses,  // for a stub
  returns,  // a stub, and in the upper half its choice

  picks,     // the driver's next call
  picked,    // gives the action
  argument,  // of a slot
  gives_up,  // the driver cannot make an object

  site  // and on: a position in Weave::sites
};

enum class Nesting : std::uint8_t { uncounted, outermost, inner };

// A point of the user's code that reports being passed.
struct Site {
  enum class Form : std::uint8_t { entry, edge, statement };

  Form form = Form::statement;
  const Method* method = nullptr;
  std::size_t instruction = 0;
  std::size_t target = 0;  // of an edge
};

// What is called in place of a method that is not run.
struct Stub {
  const Method* method = nullptr;
  std::string_view reason;
  Place place;  // of a call
  std::optional<std::size_t> source;
  std::vector<Recipe> domain;
};

// How the driver calls an action.
struct DriverCall {
  std::optional<Recipe> receiver;
  std::vector<Recipe> arguments;  // a slot's value takes the place of its parameter's
};

struct WeaveOptions {
  unsigned callers = 1;  // zero if the program's own main method runs
  bool leaves_out = true;
  std::vector<std::string> opaque;
};

struct Weave {
  // Throws InputError.
  Weave(const Binding& binding, const WeaveOptions& options, const Budget& budget);

  unsigned callers;
  bool has_threads;  // as far as can be told from the classes that it names
  Outside outside;
  std::shared_ptr<const java::Program> program;
  std::vector<Site> sites;
  std::deque<Stub> stubs;
  std::vector<Recipe> shared;
  std::vector<DriverCall> calls;  // by action
  std::vector<const Field*> left_out;
};

}  // namespace hanrei::conformance

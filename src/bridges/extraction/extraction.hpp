#pragma once

#include "notations/eventb/project/project.hpp"
#include "notations/java/code/code_base.hpp"

namespace hanrei::engine {
struct Request;
struct Result;
}  // namespace hanrei::engine

// Java domain code as Event-B, with the way back from each name to the code.
namespace hanrei::extraction {

using java::code::Class;
using java::code::CodeBase;
using java::code::Field;
using java::code::Method;

// One scalar of the model. A value object that holds numbers, booleans or enums is taken apart into several.
struct Leaf {
  enum class Kind : std::uint8_t {
    integer,      // ℤ: a primitive, its box, or a BigInteger
    decimal,      // ℤ: a BigDecimal times the constant whose meaning is `unit`
    moment,       // ℤ: a date or time of java.time, of which only the order is kept
    boolean,      // BOOL
    enumeration,  // a set with a constant for each of the enum's
    token,        // a set whose members are equal where equals() says so: strings, identifiers and foreign objects
    instance      // a set of the entities that the machine holds, which are equal where == says so
  };

  Kind kind = Kind::integer;
  std::string descriptor;          // of the scalar itself: "I", "Ljava/math/BigDecimal;"
  std::vector<const Field*> path;  // from the value object down to it, such as Money.amount
};

struct Variable {
  // With X for its `values` and K for its `keys`; several leaves make a tuple a ↦ b ↦ c. The second type is that of a
  // field of an entity, where I is the variable of its `instances`.
  enum class Holding : std::uint8_t {
    value,      // X, or I → X; it has one leaf
    optional,   // ℙ(X) with at most one member, or I ⇸ X: a field that may be null, or an Optional
    set,        // ℙ(X), or I ↔ X: the members of a Set, List or Queue. Its card is size(), unless it has a `size`.
    size,       // ℕ, or I → ℕ: size() of a collection that may hold a member twice
    map,        // K ⇸ X, or I → (K ⇸ X)
    instances,  // ℙ(X): all objects of `owner` that the machine has ever held; it has no field
    stored      // ℙ(X): what a repository holds; `field` is a service's field for it
  };

  std::string name;
  Holding holding = Holding::value;
  const Class* owner = nullptr;  // the root or the entity, which may inherit the field
  const Field* field = nullptr;
  std::string instances;  // empty for a field of the root, of which there is one
  std::vector<Leaf> keys;
  std::vector<Leaf> values;
  Place place;
};

// A carrier set or a constant.
struct Name {
  enum class Meaning : std::uint8_t { type, enum_constant, string, unit };

  std::string name;
  Meaning meaning = Meaning::type;
  std::string descriptor;  // of its Java type
  std::string text;        // the enum constant's name, or the string
};

// Where the machine allows more than the code does, or leaves something out of its state.
struct Approximation {
  Place place;
  std::string what;

  friend bool operator==(const Approximation&, const Approximation&) = default;
};

// A way through a method. Ways that do the same are one event. Guards and actions have their places in the project.
struct Way {
  struct Argument {
    std::string name;  // the event's parameter
    int position = 0;  // among the method's parameters; -1 is the entity that it is called on
    Leaf leaf;
  };

  std::string event;
  const Method* method = nullptr;   // null for what outside code may do to a field or a collection
  std::vector<Argument> arguments;  // the event may have more parameters, for what is chosen or unknown
  std::string thrown;               // the class of an exception that follows a partial update; else empty
  Place place;
};

// A constructor, or a method that can change the state.
struct Translation {
  const Method* method = nullptr;
  bool initialises = false;  // it is part of INITIALISATION
  bool is_definite = true;   // it is followed, and has an action that does more than give a variable any value
  std::vector<Approximation> approximations;  // none if it is exact
};

struct ExtractedMachine {
  std::string name;  // of the machine in the project
  const Class* root = nullptr;
  std::vector<const Class*> services;  // if the root is a service: it, and those that share its repositories
  std::vector<const Class*> entities;
  std::vector<Variable> variables;
  std::vector<Name> names;
  std::vector<Way> ways;  // all events but INITIALISATION and `unchanged`
  std::vector<Translation> translations;
  std::vector<std::string> stated;            // the labels of the invariants from asserts and annotations
  std::vector<Approximation> approximations;  // all, also those of fields
};

// The event that stands for queries, and for calls that are refused before they change anything.
inline constexpr std::string_view idle_event = "unchanged";

struct Extraction {
  std::shared_ptr<const CodeBase> code;  // owns the classes, fields and methods
  eventb::Project project;               // a machine and a context for each root
  std::vector<ExtractedMachine> machines;
  std::vector<std::string> assumptions;  // under which every step of the code is a step of its machine
};

// `roots` are classes as a user writes them; without any, they are looked for. Throws InputError.
Extraction extract(std::shared_ptr<const java::Program> program, std::span<const std::string> roots,
                   const Budget& budget, Diagnostics& diagnostics);
// Compiles or reads the request's files first. It reads --root and --classpath.
Extraction extract(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

// The tables and the summary of `hanrei extract`.
engine::Result result_of(const Extraction& extraction);

}  // namespace hanrei::extraction

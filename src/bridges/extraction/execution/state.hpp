#pragma once

#include "bridges/extraction/domain/schema.hpp"
#include "bridges/extraction/logic/unknowns.hpp"

// What symbolic execution works on.
namespace hanrei::extraction {

struct Value {
  enum class Kind : std::uint8_t {
    none,  // void, or the second half of a long
    null,
    scalar,      // `term`, which for a boolean is a predicate
    ordering,    // what compareTo() gives for its two `parts`
    composite,   // a value object that was stored or passed in, with `parts` as its shape has them
    object,      // in `cell`: made on this path, and not stored yet
    root,        // the machine's single instance
    collection,  // or array: in `cell`, or in the `slot` of the instance `term`
    optional,    // its one part is null if it is empty
    entry,       // of a map
    lambda,      // `target` with `parts` captured
    stream,      // its source, and then its stages
    iterator,    // in `cell`
    type,        // a Class
    repository
  };
  enum class View : std::uint8_t { whole, keys, values, entries };

  Kind kind = Kind::none;
  const Shape* shape = nullptr;
  Formula term;
  Formula null;             // when it is null; absent if never
  Formula as_set;           // if known: ∅ when it is null, and otherwise the set of itself
  bool is_trusted = false;  // it is from outside, and taken not to be null unless the code asks
  bool is_read_only = false;
  View view = View::whole;
  const Field* field = nullptr;  // where it was read
  const Slot* slot = nullptr;
  int cell = -1;
  int tag = 0;  // of a lambda, the kind of its handle; of a slot, how it was last assigned; of a stage, 1 if it filters
  std::vector<Value> parts;
  java::MemberName target;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is_scalar(Shape::Kind sort) const { return kind == Kind::scalar && shape->is(sort); }
  [[nodiscard]] Formula is_null() const { return null ? null : truth(kind == Kind::null); }
};

using Values = std::vector<Value>;

bool same_value(const Value& a, const Value& b);

struct Contents {
  enum class Form : std::uint8_t {
    listed,    // `items`, and for a map `keys`
    symbolic,  // `members`, a set or a function
    unknown    // any values of `element`
  };

  Container container = Container::list;
  Form form = Form::listed;
  Values items;
  Values keys;
  const Shape* key = nullptr;
  const Shape* element = nullptr;
  Formula members;
  Formula size;     // absent if no member is there twice
  Formula entries;  // if the members are the keys of this function, and stand for its entries
};

struct Cell {
  enum class Phase : std::uint8_t { loose, within, done };

  const Class* type = nullptr;
  std::map<const Field*, Value> fields;
  std::optional<Value> forward;  // what it has become
  Contents contents;
  bool is_shared = false;  // outside code has this collection too
  bool has_fixed_size = false;

  // Of an iterator. Only in a loop that is summarised is it `within` its one round, or `done`.
  Value source;
  Value current;
  int position = 0;
  Phase phase = Phase::loose;
  bool is_stale = false;  // its source has been changed behind its back
};

bool same_cell(const Cell& a, const Cell& b);

struct Site {
  const Method* method = nullptr;
  std::size_t instruction = 0;

  [[nodiscard]] Place place() const { return method == nullptr ? Place{} : method->place(instruction); }
};

// The last write to a field that is not in the state. It may have changed that field of any other object.
struct OutsideWrite {
  int serial = 0;
  std::string owner;
  Value value;
};

struct State {
  Formulas variables;
  std::vector<Site> assigned_at;
  Formulas conditions;
  std::vector<Site> decided_at;
  std::map<int, std::shared_ptr<const Cell>> heap;
  std::map<const Field*, OutsideWrite> outside;
  std::map<const Slot*, int> assignments;               // of collections
  std::map<std::pair<const Slot*, int>, int> replaced;  // the cells of what those held before
  std::set<int> notes;
  int reordered = 0;     // a serial number that changes whenever any list may have
  int free_choices = 0;  // that no condition records
  int root_cell = -1;    // while the root is being made
};

struct Outcome {
  State state;
  Value result;
  std::string thrown;
  Site thrown_at;
};

using Outcomes = std::vector<Outcome>;

// How a path ends, other than by returning.
struct Thrown {
  std::string type;
  Site site;
};
struct DeadEnd {};
// The method that is running is over-approximated as a whole.
struct TooHard {
  std::string why;
};

}  // namespace hanrei::extraction

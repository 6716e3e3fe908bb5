#pragma once

#include <algorithm>
#include <array>

#include "bridges/extraction/domain/survey.hpp"
#include "bridges/extraction/logic/reasoner.hpp"

namespace hanrei::extraction {

// What running the methods has shown about the fields. It only grows, and the methods are run again until it stops.
struct Findings {
  std::set<const Field*> nullable;
  std::set<const Field*> tested;     // for null, somewhere
  std::set<const Field*> unchecked;  // gets a value from outside that nobody has tested
  std::set<const Field*> repeating;  // a collection that may hold a member twice
  std::set<const Field*> exposed;    // outside code can change it
  std::set<const Field*> frozen;     // may hold a collection that refuses changes
  std::set<const Field*> untracked;
  std::set<const Class*> escaped;    // outside code has some of these entities
  std::set<const Class*> supplied;   // outside code makes some
  std::set<const Class*> preceding;  // some are there before the root is
  bool is_shared = false;            // one instance of the root's class changes another
  bool makes_others = false;

  [[nodiscard]] bool is_nullable(const Field& field) const {
    return nullable.contains(&field) || (tested.contains(&field) && unchecked.contains(&field));
  }
  // Of what changes the machine.
  [[nodiscard]] std::size_t count() const;
};

// How the values of a Java type are written in Event-B.
struct Shape {
  enum class Kind : std::uint8_t {
    // Those of Leaf::Kind.
    integer,
    decimal,
    moment,
    boolean,
    enumeration,
    token,
    instance,
    composite,  // a value object, as the tuple of its parts
    optional,
    collection,
    repository
  };

  Kind kind = Kind::token;
  std::string descriptor;
  const Class* type = nullptr;
  Type sort;  // none, unless its values can be stored in a variable
  std::vector<std::pair<const Field*, const Shape*>> parts;
  Container container = Container::none;
  const Shape* key = nullptr;
  const Shape* element = nullptr;
  bool has_exact_equality = false;  // equals() is `=`
  bool is_storable = false;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is_number() const { return kind <= Kind::moment; }
  [[nodiscard]] bool is_primitive() const { return descriptor.size() == 1; }
  [[nodiscard]] std::vector<Leaf> leaves() const;
};

// The variables of one field of the root or of an entity, or of a repository.
struct Slot {
  const Field* field = nullptr;
  const Shape* shape = nullptr;  // as declared
  Variable::Holding holding = Variable::Holding::value;
  std::vector<std::size_t> variables;  // several only for a value object that is never null
  std::optional<std::size_t> size;
  bool is_per_instance = false;

  // Of a value or an optional one.
  [[nodiscard]] const Shape& content() const { return shape->is(Shape::Kind::optional) ? *shape->element : *shape; }
};

// Hands out names that Event-B accepts, each once.
class Namer {
 public:
  std::string take(std::string_view wanted, std::string_view prefix = {});
  [[nodiscard]] bool is_free(const std::string& name) const;

 private:
  std::set<std::string> taken_;
};

// The variables, sets and constants of one machine.
class Schema {
 public:
  Schema(Survey& survey, Root root, Findings findings);

  const Shape& shape_of(const JavaType& type);
  const Shape& shape_of(std::string_view descriptor) { return shape_of(JavaType{std::string(descriptor)}); }
  // Null if the field is not in the state.
  [[nodiscard]] const Slot* slot_of(const Class& owner, const Field& field) const;
  [[nodiscard]] const Slot* store_of(const Class& repository) const;
  [[nodiscard]] std::size_t instances_of(const Class& entity) const { return instances_.at(&entity); }
  [[nodiscard]] bool holds(const Class* type) const { return std::ranges::count(entities, type) > 0; }
  // Whether all its methods' work on the state is in the machine.
  [[nodiscard]] bool is_inside(const Class& type) const;

  // The set that a variable ranges over, where the variables have these values.
  [[nodiscard]] Formula range_of(std::size_t variable, const Formulas& values) const;
  // What else is true of its value: that it is finite, or has at most one member.
  [[nodiscard]] Formulas side_conditions(std::size_t variable, const Formula& value, const Formulas& values) const;
  [[nodiscard]] Formula all_values(const Shape& shape, const Formulas& values) const;

  Formula enum_constant(const Shape& shape, std::string_view name);
  Formula string_constant(std::string_view text);
  // What BigDecimal.ONE is in the machine.
  Formula unit();
  [[nodiscard]] const Name& meaning_of(const Formula& constant) const;

  Survey& survey;
  const Root root;
  const Findings findings;
  std::vector<const Class*> entities;
  std::vector<Variable> variables;
  Formulas identifiers;  // of the variables
  std::deque<Name> names;
  std::vector<Approximation> omissions;
  Namer namer;
  Reasoner reasoner;

 private:
  void find_entities();
  void consider(const JavaType& type, const Effects& effects, bool is_stored);
  void describe(Shape& shape, const JavaType& type);
  void describe_own(Shape& shape);
  void give_carrier(Shape& shape);
  bool compares_all_fields(const Class& type);
  void add_slot(const Class& owner, const Field& field);
  void add_store(const Class& service, const Field& field);
  std::size_t add_variable(Variable variable, const std::string& name, const Shape* key, const Shape& content);

  std::map<std::string, Shape> shapes_;
  std::map<std::pair<const Class*, const Field*>, Slot> slots_;
  std::map<const Class*, Slot> stores_;
  std::map<const Class*, std::size_t> instances_;
  std::vector<std::pair<const Shape*, const Shape*>> contents_;  // of each variable: its key, if any, and its values
  std::map<std::pair<std::string, std::string>, Formula> constants_;
  Namer variable_namer_;
  std::array<std::string, 2> bound_names_;
};

}  // namespace hanrei::extraction

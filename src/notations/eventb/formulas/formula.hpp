#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "notations/eventb/formulas/type.hpp"

namespace hanrei::eventb {

// Operands stand in the order of the text. Only those marked "any number" have more than two.
enum class Op : std::uint8_t {
  // Predicates.
  truth,
  falsity,
  negation,
  conjunction,  // any number, at least two
  disjunction,  // any number, at least two
  implication,
  equivalence,
  for_all,  // `bound`, and one operand
  exists,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  member,
  not_member,
  subset,  // ⊆
  not_subset,
  proper_subset,  // ⊂
  not_proper_subset,
  finite,
  partition,  // the whole, and then any number of parts

  // Expressions without operands.
  identifier,  // `name`; a value after an event is "x'"
  carrier,     // the carrier set `name`
  element,     // only in counter-states: of the carrier set that is its type, the one numbered `name`, from 1
  number,      // `name` has any number of decimal digits, and no sign
  true_value,
  false_value,
  integers,
  naturals,
  naturals1,
  booleans,
  empty_set,
  identity,  // these five are relations, so succ(x) is an `apply`
  first_projection,
  second_projection,
  successor,
  predecessor,

  // With one operand.
  bool_of,
  minus,
  cardinality,
  minimum,
  maximum,
  power_set,
  power_set1,
  union_of_all,  // union(S)
  intersection_of_all,
  domain,
  range,
  converse,

  // With two.
  maplet,
  add,
  subtract,
  multiply,
  divide,  // rounds towards zero
  modulo,
  power,
  interval,
  set_union,
  set_intersection,
  set_difference,
  product,
  domain_restriction,    // S ◁ r
  domain_subtraction,    // S ⩤ r
  range_restriction,     // r ▷ S
  range_subtraction,     // r ⩥ S
  forward_composition,   // p ; q
  backward_composition,  // q ∘ p
  overriding,
  direct_product,
  parallel_product,
  apply,  // f(x)
  image,  // r[S]
  relations,
  total_relations,
  surjective_relations,
  total_surjective_relations,
  partial_functions,
  total_functions,
  partial_injections,
  total_injections,
  partial_surjections,
  total_surjections,
  bijections,

  extension,  // {a, b}: any number, at least one

  // These have `bound` and the operands P and E.
  comprehension,      // {x·P ∣ E}, also for {E ∣ P}
  lambda,             // means the same; E is the maplet of the pattern and the body
  union_over,         // ⋃x·P ∣ E
  intersection_over,  // the last
};

struct Node;
// A predicate or an expression. Nodes never change, so they are shared, also between threads.
using Formula = std::shared_ptr<const Node>;

// Bound identifiers go by name, and the innermost binder wins.
struct Node {
  Op op = Op::truth;
  Type type;
  std::string name;
  std::vector<Formula> operands;
  std::vector<Symbol> bound;
  std::uint32_t offset = 0;  // in bytes, in the text that it was parsed from

  [[nodiscard]] const Formula& operator[](std::size_t i) const { return operands[i]; }
};

inline bool is_predicate(Op op) { return op <= Op::partition; }
inline bool is_arrow(Op op) { return op >= Op::relations && op <= Op::bijections; }

// What an arrow asks of its members beyond being relations.
struct ArrowTraits {
  bool is_function = false;
  bool is_total = false;
  bool is_injective = false;
  bool is_surjective = false;
};
ArrowTraits traits_of(Op arrow);

// Builders of typed formulas from typed operands. make() works out the type, and does not check the operands'.
Formula make(Op op, std::vector<Formula> operands = {});
Formula make_binder(Op op, std::vector<Symbol> bound, std::vector<Formula> operands);  // ∀ and ∃ may bind nothing
Formula make_atom(Op op, Type type, std::string name = {});  // for ∅, id, prj1, prj2 and elements
Formula identifier(const Symbol& symbol);
Formula number(std::int64_t value);
Formula with_operands(const Formula& formula, std::vector<Formula> operands);
// The set of all values of a type.
Formula whole_set(const Type& type);
// These four leave out what ⊤ and ⊥ make needless, and flatten.
inline Formula at_most(const Formula& a, const Formula& b) { return make(Op::less_equal, {a, b}); }
Formula all_of(const std::vector<Formula>& predicates);
Formula any_of(const std::vector<Formula>& predicates);
Formula implies(const Formula& premise, const Formula& conclusion);
Formula negated(const Formula& predicate);  // also turns = into ≠, < into ≥ and so on

inline Symbol primed(const Symbol& variable) { return {variable.name + "'", variable.type}; }

// The same tree, with the same names and types.
bool same(const Formula& a, const Formula& b);
// Whether the set is written as a type, so that everything is in it.
bool is_whole_set(const Formula& set);
std::size_t size_of(const Formula& formula);  // in nodes
std::vector<Formula> conjuncts(const Formula& predicate);
// Parents first.
void for_each_node(const Formula& formula, const std::function<void(const Formula&)>& visit);

// In order of first occurrence. Carrier sets are not identifiers.
std::vector<Symbol> free_identifiers(const Formula& formula);
bool mentions(const Formula& formula, std::string_view name);

using Substitution = std::map<std::string, Formula, std::less<>>;
// Simultaneous, and without capture.
Formula substitute(const Formula& formula, const Substitution& substitution);

// What must hold for the formula to have a meaning, read from left to right as Rodin does; ⊤ if nothing.
Formula well_definedness(const Formula& formula);

struct Assignment {
  enum class Kind : std::uint8_t { becomes_equal, becomes_member, becomes_such_that };

  Kind kind = Kind::becomes_equal;
  std::vector<Symbol> targets;
  // A value for each target; or one set; or one predicate, in which x' is the new value of x.
  std::vector<Formula> values;
  bool is_pointwise = false;  // written f(x) ≔ E; its value is f overridden by {x ↦ E}
};

Formula well_definedness(const Assignment& assignment);
// How the primed targets relate to the state before.
Formula before_after(const Assignment& assignment);

// In Unicode where that has the symbol, with no needless brackets. It parses back to the same tree.
std::string to_text(const Formula& formula);
std::string to_text(const Assignment& assignment);

}  // namespace hanrei::eventb

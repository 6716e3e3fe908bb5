#pragma once

#include <optional>

#include "notations/eventb/formulas/formula.hpp"

// Formulas that are simplified as they are built. Until an event is written, the name of a constant starts with '@',
// and no two constants are equal; that of an unknown starts with '#'.
namespace hanrei::extraction {

using eventb::all_of;
using eventb::any_of;
using eventb::Formula;
using eventb::make;
using eventb::number;
using eventb::Op;
using eventb::Symbol;
using eventb::Type;
using Formulas = std::vector<Formula>;

// Like make(), with what is plain worked out.
Formula build(Op op, Formulas operands);
// The negation, moved inwards to the atoms.
Formula opposite(const Formula& predicate);
Formula rewritten(const Formula& formula, const eventb::Substitution& substitution);
// With every part that is the same as `from` replaced.
Formula replaced(const Formula& formula, const Formula& from, const Formula& to);

inline Formula truth(bool value) { return make(value ? Op::truth : Op::falsity); }
inline Formula no_members(const Type& element) { return make_atom(Op::empty_set, Type::set_of(element)); }
inline Formula singleton(const Formula& member) { return make(Op::extension, {member}); }
inline Formula is_empty(const Formula& set) { return build(Op::equal, {set, no_members(set->type.element())}); }
inline Formula point(const Formula& key, const Formula& value) { return singleton(make(Op::maplet, {key, value})); }
inline Symbol symbol_of(const Formula& identifier) { return {identifier->name, identifier->type}; }
Formula first_of(const Formula& pair);
Formula second_of(const Formula& pair);
// {bound · condition ∣ value}
Formula set_where(const std::vector<Symbol>& bound, const Formula& condition, const Formula& value);

inline bool is_constant(const Formula& term) { return term->op == Op::identifier && term->name.starts_with('@'); }
inline bool is_unknown(const Formula& term) { return term->op == Op::identifier && term->name.starts_with('#'); }
inline bool is_single(const Formula& set) { return set->op == Op::extension && set->operands.size() == 1; }
inline bool is_point(const Formula& set) { return is_single(set) && set->operands[0]->op == Op::maplet; }
inline bool is_comparison(const Formula& atom) {
  return atom->op >= Op::equal && atom->op <= Op::greater_equal && atom->operands[0]->type.is(Type::Kind::integer);
}
// None of ⊤.
inline Formulas conjuncts_of(const Formula& predicate) {
  return predicate->op == Op::truth ? Formulas{} : conjuncts(predicate);
}
bool has_integers(const Type& type);
bool has_operator(const Formula& formula, Op op);
bool contains_formula(const Formulas& formulas, const Formula& one);
// Either may be null.
inline bool same_or_absent(const Formula& a, const Formula& b) { return a && b ? same(a, b) : a == b; }

// A sum of multiples of terms, which are named by their text.
struct Linear {
  std::map<std::string, std::int64_t> factors;
  std::int64_t constant = 0;
};

// Of a − b. Nothing if a number in it is too large.
std::optional<Linear> difference_of(const Formula& a, const Formula& b);
// Only of a literal.
std::optional<std::int64_t> value_of(const Formula& term);

// Which of less, equal and greater make a comparison true: the bits 1, 2 and 4.
unsigned signs_of(Op comparison);
Formula comparison_of(unsigned signs, const Formula& a, const Formula& b);
inline unsigned mirrored(unsigned signs) { return (signs & 2U) | (signs & 1U) << 2U | (signs & 4U) >> 2U; }

}  // namespace hanrei::extraction

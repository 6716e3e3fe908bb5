#pragma once

#include <optional>
#include <span>

#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb {

// Rewrites set theory towards first-order logic, a step at a time, by equivalences.
//
// f(x) is taken to be some value that f relates to x, if there is one. That is its meaning wherever it is defined, and
// it lets nothing be concluded from where it is not.
class SetTheory {
 public:
  // Notes which identifiers the hypotheses make functions.
  explicit SetTheory(std::span<const Formula> hypotheses);

  [[nodiscard]] bool is_function(const Formula& relation) const;
  [[nodiscard]] bool is_function_on_whole_type(const std::string& name) const;

  // An equivalent predicate that is nearer to logic, or null if it is a connective, arithmetic, `finite`, an equation
  // of scalars, or membership of an identifier, of its domain as a function, or of an application that has no cases.
  Formula expand(const Formula& predicate);

  // An application is `then` if there is no condition or it holds.
  struct Cases {
    Formula then;
    Formula condition;
    Formula otherwise;
  };
  [[nodiscard]] std::optional<Cases> cases_of(const Formula& expression) const;

  // New identifiers, joined by ↦ so that none is a pair. Their names begin with '?'.
  Formula fresh(const Type& type);
  // `body` gets a new value of the type.
  Formula for_all(const Type& type, const std::function<Formula(const Formula&)>& body);
  Formula exists(const Type& type, const std::function<Formula(const Formula&)>& body);
  Formula for_each(const Formula& set, const std::function<Formula(const Formula&)>& body);
  // The same binder with fresh names.
  Node opened(const Formula& binder);

 private:
  Formula expand_equation(const Formula& left, const Formula& right);
  Formula expand_partition(const Node& partition);
  Formula is_inhabited(const Formula& set);
  Formula in_set(const Formula& element, const Formula& set);
  Formula in_relation(const Formula& x, const Formula& y, const Formula& relation);
  Formula in_domain(const Formula& x, const Formula& relation);
  Formula in_binder(const Formula& element, const Formula& set);
  Formula in_arrow(const Formula& relation, const Node& arrow);

  std::map<std::string, bool> functions_;  // whether total on the type
  std::size_t names_ = 0;
};

inline bool is_fresh(const std::string& name) { return name.starts_with('?'); }
Formula is_in(const Formula& element, const Formula& set);
Formula equals(const Formula& left, const Formula& right);
Formula is_empty(const Formula& set);
Formula first_of(const Formula& pair);
Formula second_of(const Formula& pair);

// What is true of the finiteness and size of a set by its form and, if `is_thorough`, in general.
Formula size_lemma(const Formula& set, SetTheory& theory, bool is_thorough);
// How the sizes of two sets of one type compare.
Formula size_lemma(const Formula& part, const Formula& whole);
// What a predicate says about sizes, if it is true.
Formula size_consequence(const Formula& predicate);
// What defines min(S) or max(S), where that exists.
Formula extreme_lemma(const Formula& extreme, SetTheory& theory);

}  // namespace hanrei::eventb

#pragma once

#include "notations/tables/design/domain.hpp"

namespace hanrei::tables {

// An expression with its type: a number, a truth value, or one of some names.
struct Term {
  Expr value;
  bool is_truth = false;
  DomainRef names;
  // A bare word means a value of whatever it is compared with or assigned to; until then it has a type of its own.
  bool is_literal = false;
  std::string word;  // how it was written, if that was one token
};

Term literal_term(const std::string& word);
Term stored_term(const Expr& stored, const DomainRef& domain);

// A value of the term, as the user would write it.
std::string show(const Term& term, Integer value);

// The rules of the types. Each member throws InputError at the place, suggesting from the declared names.
class Typing {
 public:
  Typing(const Place& place, std::function<std::vector<std::string>()> declared)
      : place_(place), declared_(std::move(declared)) {}

  [[nodiscard]] Expr number(const Term& term) const;
  [[nodiscard]] Expr compare(guarded::Operator op, const Term& left, const Term& right) const;
  [[nodiscard]] Term either(const Expr& condition, const Term& then, const Term& otherwise) const;
  // The stored form of a term, or else the fault.
  [[nodiscard]] Expr store(const Term& term, const Domain& domain, guarded::FaultId fault) const;

 private:
  [[nodiscard]] Expr compare_to_name(guarded::Operator op, const Term& subject, Interval named) const;
  // Positions in `domain` of the term's names; -1 for one that it lacks.
  [[nodiscard]] Expr renamed(const Term& term, const Domain& domain) const;

  const Place& place_;
  std::function<std::vector<std::string>()> declared_;
};

}  // namespace hanrei::tables

#pragma once

#include "engine/goal.hpp"
#include "engine/model.hpp"
#include "notations/java/machine/machine.hpp"

namespace hanrei::java {

struct Term;

// The predicates of a problem: Java expressions on static fields and on what they lead to. They call no method.
class Conditions {
 public:
  static constexpr engine::PredicateId at_rest{0};

  explicit Conditions(Runtime& runtime) : runtime_(runtime) {}

  // All throw InputError. A condition is only judged once the classes that it names are initialised: until then an
  // invariant holds, any other condition does not, and a formula has not begun.
  engine::PredicateId add_invariant(const std::string& text);
  engine::PredicateId add_condition(const std::string& text);
  engine::Formula add_formula(const std::string& text);
  [[nodiscard]] std::string value_of(const std::string& text, Machine& vm) const;

  [[nodiscard]] bool empty() const { return terms_.empty(); }
  [[nodiscard]] engine::Truth judge(engine::PredicateId predicate, Machine& vm) const;

 private:
  engine::PredicateId add(std::shared_ptr<const Term> term);
  engine::Formula formula_of(const std::shared_ptr<const Term>& term);

  Runtime& runtime_;
  std::vector<std::shared_ptr<const Term>> terms_;
};

}  // namespace hanrei::java

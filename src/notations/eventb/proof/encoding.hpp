#pragma once

#include <set>

#include "notations/eventb/proof/set_theory.hpp"

namespace hanrei::eventb {

struct EncodingTooLarge {};

// Formulas as SMT-LIB. The intended meaning is always a model of what is asserted, so `unsat` is a proof; `sat` is only
// a hint.
//
// A pair is several terms. A free set is a predicate, and a function a predicate for its domain and a function for its
// values. A set that is bound, or is a part of another, is a term of an uninterpreted sort with a membership predicate.
// The members throw EncodingTooLarge.
class Encoding {
 public:
  // `facts` are true, whether or not they are assumed later. Unless it is thorough, it leaves out extensionality and
  // the costly lemmas about sizes; that proves less, and sooner.
  explicit Encoding(std::span<const Formula> facts, bool is_thorough = true)
      : theory_(facts), is_thorough_(is_thorough) {}

  [[nodiscard]] SetTheory& theory() { return theory_; }
  // The type has no other values than these, which may coincide.
  void limit(const Type& type, const std::vector<Formula>& values);

  std::string predicate(const Formula& formula);
  std::vector<std::string> terms(const Formula& expression);
  void assume(const Formula& formula) { assert_text(predicate(formula)); }
  void assert_text(const std::string& text);
  // What the hypotheses say about the sets whose size matters so far, and how those compare.
  void relate_sizes(std::span<const Formula> hypotheses);
  // Gives the solver the sets in the formula to try for bound sets.
  void offer_sets(const Formula& formula);

  // Declarations and assertions.
  [[nodiscard]] std::string script() const { return declarations_ + assertions_; }

 private:
  // A quantified formula being simplified: ∀ variables · conditions ⇒ body, or ∃ variables · conditions ∧ body.
  struct Quantified {
    bool is_universal = true;
    std::vector<Symbol> variables;
    std::vector<Formula> conditions;
    Formula body;
  };

  // A function that stands for something about an expression, with the bound identifiers in that as arguments.
  struct Auxiliary {
    std::string name;
    std::vector<std::string> arguments;
  };
  // Gets the expression over new bound identifiers and their sorts, declares the function, and returns its axiom.
  using Definition =
      std::function<std::string(const Formula&, const Auxiliary&, const std::vector<std::string>& sorts)>;

  static std::string call(const std::string& function, const std::vector<std::string>& arguments);
  static std::string joined(bool is_conjunction, std::vector<std::string> parts);
  static std::string negation(const std::string& text);
  void spend(std::size_t work);
  void declare(const std::string& name, const std::vector<std::string>& arguments, const std::string& result);
  std::vector<std::string> sorts(const Type& type);
  std::string symbol_for(const std::string& name);
  std::string term(const Formula& expression) { return terms(expression).front(); }
  [[nodiscard]] bool is_set_term(const Formula& set) const;
  std::string equation(const Formula& formula);
  std::string partition(const Formula& formula);
  std::string membership(const Formula& element, const Formula& set);
  std::vector<std::string> identifier_terms(const Formula& identifier);
  std::vector<std::string> application(const Formula& expression);
  std::string arithmetic(const Formula& expression);
  std::string power(const Node& node);

  std::string quantifier(const Formula& formula);
  std::string quantifier(Quantified quantified);
  std::string binding(bool is_universal, const std::vector<Symbol>& variables, const std::string& body);
  void add_condition(Quantified& quantified, const Formula& condition);
  bool eliminate_variable(Quantified& quantified);

  Auxiliary auxiliary(char kind, const Formula& expression, const Definition& define);
  std::string set_term(const Formula& set);
  std::vector<std::string> chosen_value(const Formula& relation, const Formula& argument);
  std::string extreme(const Formula& expression);
  // The finiteness of the set, or else its size.
  std::string measure(const Formula& set, bool finiteness);
  std::string count_of(const std::vector<Formula>& candidates, const Formula& set);

  SetTheory theory_;
  bool is_thorough_;
  std::string declarations_;
  std::string assertions_;
  std::set<std::string> declared_;
  std::map<std::string, std::string> names_;  // of identifiers, types and auxiliary functions
  std::map<std::string, std::vector<Formula>> limits_;
  std::vector<Formula> measured_;
  std::set<std::string> bound_set_types_;
  std::size_t work_ = 0;
  int depth_ = 0;
};

}  // namespace hanrei::eventb

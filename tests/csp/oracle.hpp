#pragma once

#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace hanrei::testing {

// Random processes over the events a to d, with CSP's textbook semantics, written to be plain and not fast.
class CspOracle {
 public:
  struct Node;
  using Term = const Node*;

  explicit CspOracle(unsigned seed);
  ~CspOracle();

  // It has few states, or sets of them could be too many.
  Term small_term(int depth);
  // The channels, and the recursive processes that the terms call.
  [[nodiscard]] std::string declarations() const;
  // With a function, that is applied to some of its parts.
  std::string text(Term term, const std::string& function = "");

  // The model is "T", "F" or "FD".
  bool refines(Term specification, Term implementation, const std::string& model);
  bool is_deadlock_free(Term term, const std::string& model);
  bool is_divergence_free(Term term);
  bool is_deterministic(Term term, const std::string& model);

 private:
  using States = std::set<Term>;
  using Moves = std::vector<std::pair<char, Term>>;

  Term make(char op, const std::string& events = "", Term left = nullptr, Term right = nullptr);
  Term random_term(int depth);
  Term random_body(int depth);
  std::string random_events();
  const Moves& moves(Term term);
  Moves binary_moves(Term term);
  Moves parallel_moves(Term term);
  States after(const States& states, char event);
  States closure(States states);
  bool diverges(const States& states);
  std::set<std::set<char>> acceptances(const States& states);
  template <typename Test>
  bool after_every_trace(Term specification, Term implementation, const Test& is_fine);

  std::mt19937 random_;
  std::map<std::tuple<char, std::string, Term, Term>, std::unique_ptr<Node>> nodes_;
  std::map<Term, Moves> moves_;
  std::vector<Term> bodies_;
  std::string declarations_;
};

}  // namespace hanrei::testing

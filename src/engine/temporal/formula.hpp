#pragma once

#include <memory>
#include <vector>

#include "engine/successors.hpp"

namespace hanrei::engine {

// Which of a list of predicates hold in a state, a bit for each.
using Letter = std::uint64_t;
inline constexpr std::size_t most_atoms = 64;

// An endless sequence of states, of which those from `loop_start` on repeat.
struct LassoWord {
  std::vector<Letter> letters;
  std::size_t loop_start = 0;

  [[nodiscard]] std::size_t after(std::size_t position) const {
    return position + 1 == letters.size() ? loop_start : position + 1;
  }
};

// An immutable formula of linear temporal logic over a model's predicates.
class Formula {
 public:
  enum class Form : std::uint8_t { truth, atom, negation, conjunction, next, until };

  struct Node {
    Form form = Form::truth;
    PredicateId atom{};
    std::vector<Formula> operands;
  };

  Formula() : Formula(Node{}) {}
  explicit Formula(PredicateId predicate) : Formula(Node{Form::atom, predicate}) {}
  explicit Formula(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

  const Node* operator->() const { return node_.get(); }
  [[nodiscard]] const Node* identity() const { return node_.get(); }

 private:
  std::shared_ptr<const Node> node_;
};

Formula operator!(const Formula& a);
Formula operator&(const Formula& a, const Formula& b);
Formula next(const Formula& a);
Formula until(const Formula& a, const Formula& b);
inline Formula operator|(const Formula& a, const Formula& b) { return !((!a) & (!b)); }
inline Formula implies(const Formula& a, const Formula& b) { return (!a) | b; }
inline Formula equivalent(const Formula& a, const Formula& b) { return (a & b) | ((!a) & (!b)); }
inline Formula release(const Formula& a, const Formula& b) { return !until(!a, !b); }
inline Formula weak_until(const Formula& a, const Formula& b) { return release(b, a | b); }
inline Formula eventually(const Formula& a) { return until({}, a); }
inline Formula always(const Formula& a) { return !eventually(!a); }

// In the order of their bits in a Letter.
std::vector<PredicateId> atoms_of(const Formula& formula);
// Without "next", a formula cannot tell how often a state repeats.
bool counts_steps(const Formula& formula);
// Straight from the definitions, and so a check on the automata.
bool satisfies(const LassoWord& word, const Formula& formula);

}  // namespace hanrei::engine

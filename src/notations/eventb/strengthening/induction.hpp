#pragma once

#include <deque>

#include "notations/eventb/strengthening/mining.hpp"

namespace hanrei::eventb::strengthening {

// A predicate, and what it says about the strays.
struct Candidate {
  Formula formula;
  std::string_view origin;
  std::size_t size = 0;
  Codes codes;
  const Labelled* given = nullptr;  // if it is an invariant of the machine

  Bits excludes;  // where it is false
  Bits breaks;    // where it is true, and false after a step
  std::size_t strays_judged = 0;
  std::size_t strays_stepped = 0;
  std::size_t broken_by = 0;  // an event that was seen to break it

  bool is_dead = false;
  bool is_hidden = false;        // it may be a lemma, but no proposal
  bool is_verified = false;      // on all reached states
  bool leans_on_lemmas = false;  // to be well defined
};

using Group = std::vector<Candidate*>;

// Finds the lemmas that make a candidate inductive, with the evaluator, and has the solver confirm them.
class Induction {
 public:
  Induction(const Machine& machine, Evidence& evidence, Prover& prover, std::function<bool()> is_late);

  // Nothing if it is there already.
  Candidate* add(const Conjecture& conjecture);
  void judge(Candidate& candidate);
  void step(Candidate& candidate);
  // Whether it is still alive after a look at all the reached states.
  bool verify(Candidate& candidate);

  // The goal and then its lemmas, at most `most` in all, proved inductive together with the accepted ones. Empty if
  // none are found. A given invariant is left unproved if no state shows that it needs a lemma.
  Group establish(Candidate& goal, std::size_t most);
  bool follows(const Formula& goal, const Group& lemmas);
  Bits excluded_by(const Group& group);

  std::deque<Candidate> candidates;
  Group accepted;

 private:
  // These return the member that fails, if any.
  Candidate* close(Group& group, std::size_t most);
  Candidate* prove_defined(Group& group);
  Candidate* prove_inductive(const Group& group);

  Bits counterexamples(Candidate& member, const Group& group, bool searches);
  void search_counterexamples(Candidate& member, std::size_t event, const std::vector<Formula>& lemmas);
  Candidate* best_lemma(const Bits& counterexamples, const Group& group);
  [[nodiscard]] std::vector<Formula> lemmas_with(const Group& group) const;

  const Machine& machine_;
  Evidence& evidence_;
  Prover& prover_;
  std::function<bool()> is_late_;
  std::set<std::string> texts_;
};

}  // namespace hanrei::eventb::strengthening

#pragma once

#include <string>

#include "engine/result.hpp"
#include "engine/temporal/automaton.hpp"
#include "engine/temporal/formula.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::engine {

// The left side of an implication. If it never holds, the goal holds for no good reason.
struct Premise {
  Formula formula;
  std::string text;
};

struct ProcessClaim;

// A question to a model.
struct Goal {
  enum class Form : std::uint8_t {
    safety,            // no step fails and there is no deadlock
    always,            // the predicate holds in every reachable state
    reachable,         // the predicate holds in some reachable state
    always_reachable,  // from every reachable state, one can be reached where the predicate holds
    temporal,          // every run satisfies the formula
    claim,             // the automaton accepts no run
    refinement,        // the claim about processes, which have models of their own
    compound,          // all its parts hold
    unsupported        // it cannot be checked, for the given reason
  };

  Form form = Form::safety;
  std::string name;
  std::string statement;
  Place place;
  // The form alone says which of these five it has.
  PredicateId predicate{};
  std::string reason;
  Formula formula;
  std::shared_ptr<const Automaton> claim;
  std::shared_ptr<const ProcessClaim> processes;
  std::vector<Premise> premises;
  Kind kind = Kind::invariant;  // of its violation
  bool extends_runs = true;     // a run that ends repeats its last state; otherwise only endless runs count
  bool is_probe = false;        // it is only noted if a search comes across it
  std::string complaint;        // the message of its violation, if the statement does not make one
  std::vector<Goal> parts;      // they share models with each other, and with no other goal
};

}  // namespace hanrei::engine

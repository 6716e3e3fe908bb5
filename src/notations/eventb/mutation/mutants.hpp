#pragma once

#include "notations/eventb/project/machine.hpp"
#include "notations/eventb/proof/prover.hpp"

namespace hanrei::eventb {

// One event with one guard weakened or one action made less deterministic. It can do all that the original can.
struct Mutant {
  std::size_t event_index = 0;  // in Machine::events
  Event event;                  // as changed; guards are added so that it happens only where it is well-defined
  std::string label;            // of the guard or action
  Place place;
  bool is_of_guard = true;
  std::string original;  // the text of the guard or action
  std::string changed;   // "⊤" for a guard that is dropped
  std::string_view rule;
  Formula is_new;          // true of the steps that the original cannot take
  std::string variable;    // whose new value is changed, if it is of an action
  bool is_widest = false;  // it can do all that the others of this guard or variable can

  [[nodiscard]] std::string name() const { return event.label + "/" + label; }
};

std::vector<Mutant> mutants_of(const Machine& machine);

enum class Fate : std::uint8_t {
  caught,         // an obligation that held is false for it
  survived,       // it keeps every invariant, and is not known to stay within the reachable states
  not_catchable,  // it reaches no new state
  undecided,      // an obligation is open
};

struct Judgement {
  Fate fate = Fate::undecided;
  std::string invariant;  // the label of one that catches it
  std::string remark;
  std::optional<CounterState> counter_state;
};

// Whether the mutant takes a reachable state to one that the machine cannot reach; nothing if that is not known. It is
// called from any thread.
using LeavesReachable = std::function<std::optional<bool>(const Mutant&)>;

// A judgement for each mutant. `leaves` may be empty.
std::vector<Judgement> judge(const Machine& machine, std::span<const Mutant> mutants, Prover& prover,
                             const Effort& effort, const LeavesReachable& leaves);

struct Score {
  std::size_t caught = 0;
  std::size_t survived = 0;
  std::size_t not_catchable = 0;
  std::size_t undecided = 0;

  [[nodiscard]] std::size_t catchable() const { return caught + survived + undecided; }
};
Score score_of(std::span<const Judgement> judgements);

}  // namespace hanrei::eventb

#pragma once

#include "notations/eventb/checking/bounds.hpp"
#include "notations/eventb/mutation/mutants.hpp"

// Kobayashi's method: plant faults that widen a machine's behaviour, and add invariants that catch those that survive.
namespace hanrei::eventb {

// An invariant that is proved inductive together with the machine's and the other proposals, for sets of any size.
struct Proposal {
  Formula formula;
  std::string_view origin;                // how it was guessed
  std::vector<std::size_t> caught;        // positions in Strengthening::mutants, of those that had survived
  std::vector<std::size_t> caught_alone;  // by no other proposal
  std::vector<std::string> supports;      // the invariants, by label, that are not inductive without it
  std::string label;                      // that the machine does not use
};

enum class Decision : std::uint8_t { keep, reject, stop };

struct StrengtheningOptions {
  concrete::Bounds bounds;  // of the instances that candidates are tried on
  std::size_t most = 20;    // proposals, unless missing lemmas need more
  Seconds effort{40};       // after which no further candidate is tried
  // If set, it decides on each proposal, which has no label yet.
  std::function<Decision(const Proposal&, std::span<const Mutant>)> accepts;
  std::vector<std::string> slice;  // the variables to keep; none for all
  // If set, the proposals are for a program's source: what this refuses serves only as a lemma, and is not reported.
  // Invariants by the stages of a life cycle are then looked for too, and preferred.
  std::function<bool(const Formula&)> can_say;
};

struct Strengthening {
  // Each is well defined given those before it. Otherwise those that catch the most for their size come first.
  std::vector<Proposal> proposals;
  std::vector<Mutant> mutants;
  std::vector<std::size_t> survivors;  // that were seen to reach a new state, and that no invariant catches even now
  // Invariants of the machine that stay unprovable, each with the reason.
  std::vector<std::pair<Labelled, std::string>> unsupported;
  std::size_t states = 0;      // that candidates were tried on
  std::size_t candidates = 0;  // that were true in a sample of those
  bool ran_out_of_time = false;
};

// It takes the machine's own invariants as proved. Throws InputError if the machine has no instance, and LimitReached.
Strengthening strengthen(const Machine& machine, const StrengtheningOptions& options, Prover& prover,
                         const Budget& budget);

void add_invariants(Component& machine, const Strengthening& found);
// For the terminal, JSON and the report.
engine::Result result_of(const Machine& machine, const Strengthening& found);
// Of one proposal, in a line.
std::string merits_of(const Proposal& proposal, std::span<const Mutant> mutants);

}  // namespace hanrei::eventb

#include <algorithm>
#include <mutex>
#include <set>

#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/mutation/mutants.hpp"
#include "notations/eventb/proof/obligations.hpp"

namespace hanrei::eventb {
namespace {

class Judge {
 public:
  Judge(const Machine& machine, Prover& prover, const Effort& effort, const LeavesReachable& leaves)
      : machine_(machine), prover_(prover), effort_{effort.time}, leaves_(leaves) {
    for (const Labelled& invariant : machine.invariants) {
      const Node& node = *invariant.formula;
      const bool is_typing = (node.op == Op::member || node.op == Op::subset) && is_whole_set(node[1]);
      // No event of this machine says what becomes of a variable that disappeared further up.
      const bool is_out_of_reach = machine.abstract && mentions_one(invariant.formula, machine.abstract->disappeared);
      if (!invariant.is_theorem && !is_typing && !is_out_of_reach) invariants_.push_back(&invariant);
    }
  }

  // Caught, survived or undecided.
  Judgement by_invariants(const Mutant& mutant) {
    std::vector<const Labelled*> exposed;
    std::ranges::copy_if(invariants_, std::back_inserter(exposed), [&](const Labelled* invariant) {
      const Formula& formula = invariant->formula;
      return affects(machine_, mutant.event, formula) &&
             (mutant.variable.empty() || mentions(formula, mutant.variable) ||
              mentions_one(formula, machine_.disappeared));
    });
    std::vector<Formula> all;
    std::vector<const Labelled*> unsettled;
    for (const Labelled* invariant : exposed) {
      if (!prover_.limit()) {
        auto state = find_counter_state(sequent_for(mutant, invariant->formula), {}, Seconds(0.003));
        if (state && is_broken_anyway(mutant, *invariant)) continue;
        if (state) return {Fate::caught, name_of(*invariant), {}, std::move(state)};
      }
      all.push_back(invariant->formula);
      unsettled.push_back(invariant);
    }
    if (all.size() > 1 &&
        prover_.decide(sequent_for(mutant, all_of(all)), {std::min(effort_.time, Seconds(0.1)), false}).status ==
            Status::proved)
      return {Fate::survived};
    Judgement judgement{Fate::survived};
    for (const Labelled* invariant : unsettled) {
      Outcome outcome = prover_.decide(sequent_for(mutant, invariant->formula), effort_);
      if (outcome.status == Status::proved || is_broken_anyway(mutant, *invariant)) continue;
      if (outcome.status == Status::refuted)
        return {Fate::caught, name_of(*invariant), {}, std::move(outcome.counter_state)};
      judgement = {Fate::undecided, {}, name_of(*invariant) + ": " + outcome.by};
    }
    return judgement;
  }

  // Tells a gap in the invariants from a change that none could notice.
  Judgement refined(const Mutant& mutant, Judgement judgement) {
    if (judgement.fate == Fate::caught || prover_.limit()) return judgement;
    const std::optional<bool> leaves = leaves_ ? leaves_(mutant) : std::nullopt;
    if (leaves.value_or(false)) {
      if (judgement.fate == Fate::survived) judgement.remark = "reaches a new state";
      return judgement;
    }
    if (leaves) return {Fate::not_catchable, {}, "reaches no new state"};
    const Effort brief{std::min(effort_.time, Seconds(0.2)), false};
    if (prover_.decide(sequent_for(mutant, make(Op::falsity)), brief).status == Status::proved)
      return {Fate::not_catchable, {}, "takes no new step"};
    return judgement;
  }

 private:
  static bool mentions_one(const Formula& formula, const std::vector<Symbol>& variables) {
    return std::ranges::any_of(variables, [&](const Symbol& variable) { return mentions(formula, variable.name); });
  }

  [[nodiscard]] std::string name_of(const Labelled& invariant) const {
    return invariant.component == machine_.name ? invariant.label : invariant.component + "/" + invariant.label;
  }

  [[nodiscard]] Sequent sequent_for(const Mutant& mutant, const Formula& invariant) const {
    Sequent sequent = preservation(machine_, mutant.event, invariant);
    sequent.hypotheses.push_back(mutant.is_new);
    return sequent;
  }

  // An obligation that is false of the original catches nothing.
  bool is_broken_anyway(const Mutant& mutant, const Labelled& invariant) {
    const std::pair key(mutant.event_index, &invariant);
    std::unique_lock lock(mutex_);
    if (const auto found = broken_.find(key); found != broken_.end()) return found->second;
    lock.unlock();
    const Status status =
        prover_.decide(preservation(machine_, machine_.events[key.first], invariant.formula), effort_).status;
    lock.lock();
    return broken_.emplace(key, status == Status::refuted).first->second;
  }

  const Machine& machine_;
  Prover& prover_;
  Effort effort_;
  const LeavesReachable& leaves_;
  std::vector<const Labelled*> invariants_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, const Labelled*>, bool> broken_;
};

}  // namespace

std::vector<Judgement> judge(const Machine& machine, std::span<const Mutant> mutants, Prover& prover,
                             const Effort& effort, const LeavesReachable& leaves) {
  Judge judge(machine, prover, effort, leaves);
  std::vector<Judgement> judgements(mutants.size());
  const auto site = [&](std::size_t i) {
    return std::tuple(mutants[i].event_index, mutants[i].label, mutants[i].original);
  };
  prover.in_parallel(mutants.size(), [&](std::size_t i) {
    if (mutants[i].is_widest) judgements[i] = judge.by_invariants(mutants[i]);
  });
  // Where the widest keeps the invariants, so do the others.
  std::set<decltype(site(0))> harmless;
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    if (judgements[i].fate == Fate::survived) harmless.insert(site(i));
  }
  prover.in_parallel(mutants.size(), [&](std::size_t i) {
    if (!mutants[i].is_widest)
      judgements[i] = harmless.contains(site(i)) ? Judgement{Fate::survived} : judge.by_invariants(mutants[i]);
    judgements[i] = judge.refined(mutants[i], std::move(judgements[i]));
  });
  return judgements;
}

Score score_of(std::span<const Judgement> judgements) {
  const auto count = [&](Fate fate) {
    return static_cast<std::size_t>(std::ranges::count(judgements, fate, &Judgement::fate));
  };
  return {count(Fate::caught), count(Fate::survived), count(Fate::not_catchable), count(Fate::undecided)};
}

}  // namespace hanrei::eventb

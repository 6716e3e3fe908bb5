#include "notations/eventb/mutation/scoring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "notations/eventb/checking/reachability.hpp"
#include "notations/eventb/proof/obligations.hpp"
#include "notations/eventb/proof/proving.hpp"
#include "support/text.hpp"

namespace hanrei::eventb {
namespace {

using engine::Exhibit;
using engine::Tone;

void warn_of_broken_invariants(const Machine& machine, Prover& prover, const Effort& effort, Diagnostics& diagnostics) {
  std::vector<Obligation> obligations = obligations_of(machine);
  std::erase_if(obligations, [](const Obligation& obligation) { return !obligation.name.ends_with("/INV"); });
  std::vector<Sequent> sequents(obligations.size());
  std::ranges::transform(obligations, sequents.begin(), &Obligation::sequent);
  const std::vector<Outcome> outcomes = prover.decide_all(sequents, effort);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].status != Status::refuted) continue;
    diagnostics.push_back({Severity::warning, obligations[i].place,
                           obligations[i].name + " is false without any mutation, so it catches nothing; see 'prove'",
                           "not-inductive"});
  }
}

Exhibit mutants_with(Fate fate, std::span<const Mutant> mutants, std::span<const Judgement> judgements) {
  static const std::array<Exhibit, 4> headings{{
      {"caught_mutants", "Caught", {"mutant", "original", "changed", "rule", "invariant"}, {}, true},
      {"surviving_mutants",
       "Survived: no invariant rules these out",
       {"mutant", "original", "changed", "rule", "remark"}},
      {"uncatchable_mutants", "Not catchable", {"mutant", "original", "changed", "rule", "remark"}, {}, true},
      {"undecided_mutants", "Undecided", {"mutant", "original", "changed", "rule", "remark"}},
  }};
  constexpr std::array tones{Tone::good, Tone::bad, Tone::plain, Tone::doubtful};
  Exhibit exhibit = headings.at(static_cast<std::size_t>(fate));
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Mutant& mutant = mutants[i];
    if (judgements[i].fate != fate) continue;
    exhibit.rows.push_back({{mutant.name(), mutant.original, mutant.changed, std::string(mutant.rule),
                             fate == Fate::caught ? judgements[i].invariant : judgements[i].remark},
                            mutant.place,
                            tones.at(static_cast<std::size_t>(fate))});
  }
  return exhibit;
}

Exhibit scores_by_event(const Machine& machine, std::span<const Mutant> mutants,
                        std::span<const Judgement> judgements) {
  Exhibit exhibit{"events", "By event", {"event", "caught", "survived", "not catchable", "undecided"}};
  for (std::size_t i = 0; i < machine.events.size(); ++i) {
    const auto own = std::ranges::equal_range(mutants, i, {}, &Mutant::event_index);
    const Score score = score_of(judgements.subspan(own.begin() - mutants.begin(), own.size()));
    exhibit.rows.push_back({{machine.events[i].label, with_commas(score.caught), with_commas(score.survived),
                             with_commas(score.not_catchable), with_commas(score.undecided)}});
  }
  return exhibit;
}

engine::Summary summary_of(const Score& score) {
  const double share =
      score.catchable() == 0 ? 1 : static_cast<double>(score.caught) / static_cast<double>(score.catchable());
  std::string text = fmt::format("{} of {} caught ({}%), {} survived, {} not catchable", with_commas(score.caught),
                                 counted(score.catchable(), "catchable mutant"), static_cast<int>(100 * share + 1e-9),
                                 with_commas(score.survived), with_commas(score.not_catchable));
  if (score.undecided > 0) text += fmt::format(", {} undecided", with_commas(score.undecided));
  return {"scored",
          text,
          {{"score", share},
           {"caught", score.caught},
           {"survived", score.survived},
           {"not_catchable", score.not_catchable},
           {"undecided", score.undecided}}};
}

}  // namespace

engine::Result score_invariants(const Project& project, const engine::Request& request, Prover& prover,
                                const Budget& budget) {
  const Effort effort = effort_asked(request, brief_time);
  engine::Result result;
  const auto machine =
      flatten(project, chosen_machine(project, request.setting("--machine").value_or("")), result.diagnostics);
  if (machine->is_context) throw InputError(machine->place, "a context has no events to mutate", "name a machine");
  const Reachability reachability = reachability_of(*machine, request, budget);
  warn_of_broken_invariants(*machine, prover, effort, result.diagnostics);
  const std::vector<Mutant> mutants = mutants_of(*machine);
  const std::vector<Judgement> judgements = judge(*machine, mutants, prover, effort, reachability.leaves);

  for (const Fate fate : {Fate::caught, Fate::not_catchable, Fate::survived, Fate::undecided})
    result.exhibits.push_back(mutants_with(fate, mutants, judgements));
  result.exhibits.push_back(scores_by_event(*machine, mutants, judgements));
  const Score score = score_of(judgements);
  result.summary = summary_of(score);
  if (score.undecided > 0) {
    result.checks.push_back(
        {.name = "mutants",
         .reason = fmt::format("{} undecided; --solver-time gives the solvers longer", score.undecided)});
  }
  if (reachability.leaves) {
    result.assumptions = reachability.bounds;
  } else if (score.survived > 0) {
    result.diagnostics.push_back({Severity::warning, machine->place,
                                  "the reachable states could not be listed, so some survivors may be beyond any "
                                  "invariant; smaller bounds may help",
                                  "unexplored"});
  }
  add_hindrances(prover, result);
  return result;
}

}  // namespace hanrei::eventb

#include "methods/replaying/recheck_claim.hpp"

#include <fmt/format.h>

#include "engine/refinement/refinement.hpp"
#include "methods/replaying/retrace.hpp"
#include "methods/roomy_model.hpp"

namespace hanrei::methods {

engine::Check recheck_claim(const engine::Goal& goal, const SavedRun& saved, const Budget& budget) {
  std::size_t choice = 0;  // among the runs that fit the trace equally well
  std::size_t choices = 1;
  bool is_whole = false;
  Retraced::Difference departure;
  // To the implementation, the step that the specification forbids is one like any other.
  engine::Trace trace = saved.trace;
  for (engine::TraceStep& step : trace.steps) step.fails = false;
  engine::ProcessClaim claim = *goal.processes;
  claim.only_run = [&](const engine::Model& model) -> engine::Replayed {
    try {
      std::vector<Retraced> runs = retrace(model, trace, budget);
      choices = std::max(choices, runs.size());
      Retraced& retraced = runs[choice % runs.size()];
      is_whole |= !retraced.departure;
      departure = retraced.departure.value_or(departure);
      return {std::move(retraced.run), retraced.departure ? std::nullopt : saved.trace.loop_start};
    } catch (const NoRoom& full) {
      throw engine::Obstacle{{}, full.outgrown.steps.front().fault.value_or(engine::FaultId{})};
    }
  };
  engine::Check check{saved.name, goal.statement, goal.place};
  engine::Result result;
  engine::Statistics ignored;
  do {
    check.verdict = engine::Verdict::inconclusive;
    check_claim(claim, {}, budget, check, ignored, result);
  } while (check.verdict == engine::Verdict::holds && ++choice < choices);
  if (check.verdict == engine::Verdict::error) throw InputError(result.diagnostics);
  if (check.verdict == engine::Verdict::violated) check.reason = "the fault is still there";
  if (check.verdict != engine::Verdict::holds) return check;
  check.reason = "the fault is gone from this run";
  if (is_whole) return check;
  check.verdict = engine::Verdict::inconclusive;
  check.departs_at = departure.step;
  check.reason = fmt::format("the run departs at step {}: {}", departure.step, departure.text);
  return check;
}

}  // namespace hanrei::methods

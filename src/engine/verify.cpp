#include "engine/verify.hpp"

#include <algorithm>

#include "engine/replay.hpp"
#include "support/host.hpp"

namespace hanrei::engine {
namespace {

Violation violation_at_end(const Model& model, const Goal& goal, const Cause& cause, const Run& run) {
  switch (cause.form) {
    case Cause::Form::failed_step: {
      auto [kind, message] = model.describe_fault(run.steps.back());
      return {kind, std::move(message), model.describe_step(run.steps.back()).place, {}};
    }
    case Cause::Form::deadlock: return {Kind::deadlock, model.describe_deadlock(last_state(run)), {}, {}};
    case Cause::Form::undefined:
      return {Kind::runtime_error,
              "the property has no value in this state: an index is out of range, or arithmetic fails",
              goal.place,
              {}};
    default: return {Kind::invariant, "this does not hold: " + goal.statement, goal.place, {}};
  }
}

void add_finding(const Model& model, const Goal& goal, const Finding& finding, const Budget& budget, Check& check) {
  const Run run = replay(model, goal, finding, budget);
  if (finding.cause.form == Cause::Form::satisfied) {
    check.witness = describe_run(model.plain(), run, budget);
    check.verdict = Verdict::holds;
    return;
  }
  Violation violation = violation_at_end(model.plain(), goal, finding.cause, run);
  const auto same = [&](const Violation& old) {
    return old.place == violation.place && old.message == violation.message;
  };
  if (std::ranges::any_of(check.violations, same)) return;
  violation.trace = describe_run(model.plain(), run, budget);
  check.violations.push_back(std::move(violation));
  check.verdict = Verdict::violated;
}

// The verdict on a goal for which nothing was found.
void conclude(const Goal& goal, const SearchOutcome& outcome, Check& check) {
  if (goal.form == Goal::Form::unsupported) {
    check.reason = goal.reason;
  } else if (outcome.limit) {
    check.reason = describe(*outcome.limit);
  } else if (!outcome.complete) {
    check.reason = "the search stopped at a violation; --keep-going finishes it";
  } else if (outcome.steps_failed) {
    check.reason = "some runs end at a fault that 'safety' reports, so what would follow it is unknown";
  } else if (goal.form == Goal::Form::reachable) {
    check.verdict = Verdict::violated;
    check.violations.push_back({Kind::reachability, "no run gets there: " + goal.statement, goal.place, {}});
  } else {
    check.verdict = Verdict::holds;
  }
}

}  // namespace

Result verify(const Model& model, std::span<const Goal> goals, const SearchOptions& options, const Budget& budget) {
  Result result;
  for (const Goal& goal : goals) result.checks.push_back({goal.name, goal.statement, goal.place});
  SearchOutcome outcome = search(model, goals, options, budget);
  try {
    for (const Finding& finding : outcome.findings) {
      add_finding(model, goals[finding.cause.goal], finding, budget, result.checks[finding.cause.goal]);
    }
  } catch (const LimitReached& reached) {
    outcome.limit = reached.limit();
  }
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (result.checks[i].verdict == Verdict::inconclusive) conclude(goals[i], outcome, result.checks[i]);
  }
  result.diagnostics = model.describe_marks(outcome.marks, outcome.complete && !outcome.steps_failed);
  result.limit = outcome.limit;
  outcome.statistics.time = budget.elapsed();
  outcome.statistics.memory = peak_resident_memory();
  result.statistics = outcome.statistics;
  return result;
}

}  // namespace hanrei::engine

#include "engine/verdicts.hpp"

#include <stdexcept>

#include "engine/exclusion.hpp"

namespace hanrei::engine {
namespace {

Violation violation_at_end(const Model& model, const Goal& goal, const Cause& cause, const Run& run) {
  switch (cause.form) {
    case Cause::Form::failed_step: {
      const Step& step = parts_of(run.steps.back()).back();
      auto [kind, message, place] = model.describe_fault(step);
      return {kind,
              std::move(message),
              place.value_or(model.describe_step(step, {}).place),
              {},
              {},
              static_cast<std::uint32_t>(step.fault.value_or(FaultId{}))};
    }
    case Cause::Form::deadlock:
      return {Kind::deadlock,
              model.describe_deadlock(last_state(run)),
              {},
              {},
              {},
              model.deadlock_signature(last_state(run))};
    case Cause::Form::undefined:
      return {Kind::runtime_error,
              "the property has no value in this state: an index is out of range, or arithmetic fails",
              goal.place,
              {}};
    default: break;
  }
  if (!goal.complaint.empty()) return {goal.kind, goal.complaint, goal.place, {}};
  if (cause.form == Cause::Form::trap)
    return {Kind::reachability, "from the end of this run there is no way back: " + goal.statement, goal.place, {}};
  if (goal.form != Goal::Form::claim) return {goal.kind, "this does not hold: " + goal.statement, goal.place, {}};
  return {goal.kind,
          cause.form == Cause::Form::lasso ? "the claim passes an accept label for ever"
                                           : "the claim reaches its end, or fails an assertion",
          goal.place,
          {}};
}

}  // namespace

Violation violation_of(const Model& model, const Goal& goal, const Cause& cause, const Replayed& replayed,
                       const Budget& budget) {
  Violation violation = violation_at_end(model, goal, cause, replayed.run);
  violation.trace = describe_run(model, replayed, budget);
  const State& last = last_state(replayed.run);
  if (cause.form == Cause::Form::deadlock) violation.remarks = model.remarks_on_deadlock(last);
  if (cause.form == Cause::Form::failed_step)
    violation.remarks = model.remarks_on_fault(replayed.run.steps.back(), last);
  violation.exclusion = exclusion_of(model, replayed.run, cause.form == Cause::Form::falsified);
  return violation;
}

void add_finding(const Model& model, const Goal& goal, const Finding& finding, bool fair, const Budget& budget,
                 Check& check) {
  const auto shown = replay(model, goal, finding, fair, budget);
  if (!shown) throw std::logic_error("a counterexample does not show its fault");
  const Replayed& replayed = *shown;
  if (finding.cause.form == Cause::Form::satisfied) {
    check.witness = describe_run(model.plain(), replayed, budget);
    check.verdict = Verdict::holds;
    return;
  }
  const Violation found = violation_at_end(model.plain(), goal, finding.cause, replayed.run);
  const auto has_same_cause = [&](const Violation& old) {
    return old.kind == found.kind && old.place == found.place &&
           (old.cause == found.cause || old.message == found.message);
  };
  if (std::ranges::any_of(check.violations, has_same_cause)) return;
  auto& trace = check.violations.emplace_back(violation_of(model.plain(), goal, finding.cause, replayed, budget)).trace;
  if (trace) trace->is_shortest = finding.is_shortest;
  check.verdict = Verdict::violated;
}

void conclude(const Goal& goal, const SearchOutcome& outcome, Check& check) {
  if (!outcome.coverage.empty()) {
    check.reason = outcome.coverage;
  } else if (outcome.limit) {
    check.reason = describe(*outcome.limit);
  } else if (!outcome.complete) {
    check.reason = "the search stopped at a violation; --keep-going finishes it";
  } else if (outcome.runs_were_cut) {
    check.reason = "some runs end at a fault that 'safety' reports, so what would follow it is unknown";
  } else if (goal.form == Goal::Form::reachable) {
    check.verdict = Verdict::violated;
    check.violations.push_back({Kind::reachability, "no run gets there: " + goal.statement, goal.place, {}});
  } else {
    check.verdict = Verdict::holds;
  }
}

}  // namespace hanrei::engine

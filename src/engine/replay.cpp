#include "engine/replay.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/deadlock.hpp"

namespace hanrei::engine {
namespace {

void confirm(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("a counterexample did not replay: ") + what);
}

Step first_step(const Model& model, StateView source, const std::function<bool(const Step&)>& matches) {
  std::vector<Step> found;
  model.for_each_step(source, [&](const Step& step) {
    if (found.empty() && matches(step)) found.push_back(step);
  });
  confirm(!found.empty(), "a step is not possible");
  return std::move(found.front());
}

Run run_along(const Model& model, const Finding& finding, const Budget& budget) {
  Run run{finding.path.front(), {}};
  for (std::size_t i = 1; i < finding.path.size(); ++i) {
    budget.check_memory();
    run.steps.push_back(
        first_step(model, finding.path[i - 1], [&](const Step& step) { return step.target == finding.path[i]; }));
  }
  if (const Cause& cause = finding.cause; cause.form == Cause::Form::failed_step) {
    run.steps.push_back(first_step(model, finding.path.back(), [&](const Step& step) {
      return step.label == cause.label && step.fault == cause.fault;
    }));
  }
  return run;
}

bool shows(const Model& model, const Goal& goal, const Cause& cause, const Run& run, const Budget& budget) {
  if (cause.form == Cause::Form::failed_step) return run.steps.back().fault == cause.fault;
  if (cause.form == Cause::Form::deadlock) {
    return DeadlockTest(model, Speed::reference, [&] { budget.check_memory(); }).is_deadlock(last_state(run));
  }
  Truth truth{};
  model.explorer(Speed::reference)->evaluate(goal.predicate, last_state(run), {&truth, 1});
  if (cause.form == Cause::Form::undefined) return truth == Truth::undefined;
  return truth == (cause.form == Cause::Form::satisfied ? Truth::yes : Truth::no);
}

}  // namespace

Run replay(const Model& model, const Goal& goal, const Finding& finding, const Budget& budget) {
  const Model& plain = model.plain();
  Run run = model.plain_run(run_along(model, finding, budget));
  confirm(std::ranges::count(plain.initial_states(), run.start) > 0, "it does not start in an initial state");
  StateView source = run.start;
  for (const Step& step : run.steps) {
    confirm(!source.empty(), "it goes on after a failure");
    first_step(plain, source, [&](const Step& possible) { return possible == step; });
    source = step.target;
  }
  confirm(shows(plain, goal, finding.cause, run, budget), "its end does not show the fault");
  return run;
}

const State& last_state(const Run& run) {
  const std::size_t arrivals = run.steps.size() - (!run.steps.empty() && run.steps.back().fault ? 1 : 0);
  return arrivals == 0 ? run.start : run.steps[arrivals - 1].target;
}

Trace describe_run(const Model& model, const Run& run, const Budget& budget) {
  Trace trace;
  trace.last = trace.initial = model.describe_state(run.start);
  trace.steps.reserve(run.steps.size());
  for (const Step& step : run.steps) {
    budget.check_memory();
    TraceStep& shown = trace.steps.emplace_back(TraceStep{model.describe_step(step), {}, step.fault.has_value()});
    if (step.fault) break;
    std::vector<NamedValue> values = model.describe_state(step.target);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] != trace.last[i]) shown.changes.push_back({values[i].name, trace.last[i].value, values[i].value});
    }
    trace.last = std::move(values);
  }
  return trace;
}

}  // namespace hanrei::engine

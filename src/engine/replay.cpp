#include "engine/replay.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "engine/deadlock.hpp"
#include "engine/needless_steps.hpp"
#include "engine/temporal/product.hpp"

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

Replayed plain_run_along(const Model& model, const Finding& finding, const Budget& budget) {
  Run run{finding.path.front(), {}};
  const auto take = [&](const std::function<bool(const Step&)>& matches) {
    budget.check_memory();
    run.steps.push_back(first_step(model, last_state(run), matches));
  };
  for (const State& state : std::span(finding.path).subspan(1))
    take([&](const Step& step) { return step.target == state; });
  if (finding.cause.form == Cause::Form::failed_step) run.steps.push_back(failing_step(model, finding));
  if (finding.cause.form != Cause::Form::lasso) return {model.plain_run(std::move(run)), {}};

  const std::size_t loop_start = model.plain_run(run).steps.size();
  for (const Edge& edge : finding.loop)
    take([&](const Step& step) { return step.label == edge.label && step.target == edge.target; });
  confirm(last_state(run) == finding.path.back(), "its loop does not close");
  return {model.plain_run(std::move(run)), loop_start};
}

std::vector<bool> enabled_processes(const Model& model, StateView state) {
  std::vector<bool> enabled(model.process_count());
  model.for_each_step(state, [&](const Step& step) { enabled[model.processes_of(parts_of(step)[0].label)[0]] = true; });
  return enabled;
}

bool is_fair(const Model& model, const Run& run, std::size_t loop_start) {
  std::vector<bool> starves = enabled_processes(model, last_state(run));
  for (std::size_t i = loop_start; i < run.steps.size(); ++i) {
    const std::vector<bool> enabled = enabled_processes(model, state_before(run, i));
    for (std::size_t process = 0; process < starves.size(); ++process)
      starves[process] = starves[process] && enabled[process];
    for (const Step& part : parts_of(run.steps[i])) {
      for (const std::uint32_t process : model.processes_of(part.label)) starves[process] = false;
    }
  }
  return std::ranges::count(starves, true) == 0;
}

// A run without a loop violates the goal however it goes on, so it must also if it stays where it is.
bool violates(const Model& model, const Goal& goal, const Cause& cause, const Replayed& replayed, bool fair) {
  const auto& [run, loop_start] = replayed;
  const bool loops = loop_start && *loop_start < run.steps.size();
  const std::size_t length = run.steps.size() + (loops ? 0 : 1);
  State states;
  for (std::size_t i = 0; i < length; ++i) std::ranges::copy(state_before(run, i), std::back_inserter(states));
  LassoWord word{std::vector<Letter>(length), loop_start.value_or(run.steps.size())};
  std::vector<Letter> undefined(length);
  read_letters(*model.explorer(Speed::reference), goal.claim ? goal.claim->atoms : atoms_of(goal.formula), states,
               word.letters, undefined);
  if (cause.form == Cause::Form::undefined) return undefined.back() != 0;
  if (loop_start && (fair || !loops) && !is_fair(model, run, *loop_start)) return false;
  if (!goal.claim) return !satisfies(word, goal.formula);
  const bool has_ended = std::ranges::count(enabled_processes(model, last_state(run)), true) == 0;
  return loop_start || has_ended ? accepts(*goal.claim, word)
                                 : accepts_after(simplified(*goal.claim, Budget()), word.letters);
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

std::vector<Change> changes_between(std::span<const NamedValue> before, std::span<const NamedValue> after) {
  std::vector<Change> changes;
  std::size_t i = 0;
  for (; i < std::min(before.size(), after.size()) && before[i].name == after[i].name; ++i) {
    if (before[i].value != after[i].value) changes.push_back({after[i].name, before[i].value, after[i].value});
  }
  std::map<std::string_view, std::string_view> old;
  for (const auto& [name, value] : before.subspan(i)) old.emplace(name, value);
  for (const auto& [name, value] : after.subspan(i)) {
    const std::string_view from = std::exchange(old[name], {});
    if (from != value) changes.push_back({name, std::string(from), value});
  }
  for (const auto& [name, value] : before.subspan(i)) {
    if (!old[name].empty()) changes.push_back({name, value, {}});
  }
  return changes;
}

}  // namespace

bool shows_cause(const Model& model, const Goal& goal, const Cause& cause, const Replayed& replayed, bool fair,
                 const Budget& budget) {
  return goal.form == Goal::Form::temporal || goal.form == Goal::Form::claim
             ? violates(model, goal, cause, replayed, fair)
             : shows(model, goal, cause, replayed.run, budget);
}

Step failing_step(const Model& model, const Finding& finding) {
  return first_step(model, finding.path.back(), [&](const Step& step) {
    return step.label == finding.cause.label && step.fault == finding.cause.fault;
  });
}

std::optional<Replayed> replay(const Model& model, const Goal& goal, const Finding& finding, bool fair,
                               const Budget& budget) {
  const Model& plain = model.plain();
  Replayed replayed = plain_run_along(model, finding, budget);
  const Run& run = replayed.run;
  confirm(std::ranges::count(plain.initial_states(), run.start) > 0, "it does not start in an initial state");
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    confirm(!state_before(run, i).empty(), "it goes on after a failure");
    confirm(plain.step_like(state_before(run, i), run.steps[i]) == run.steps[i],
            "a step is not one of the plain model");
  }
  if (!shows_cause(plain, goal, finding.cause, replayed, fair, budget)) return std::nullopt;
  // Only the end of a run decides these, and a deadlock needs every step.
  const bool is_about_end = goal.form == Goal::Form::always || goal.form == Goal::Form::reachable ||
                            finding.cause.form == Cause::Form::failed_step;
  if (model.skips_states() && is_about_end)
    drop_needless_steps(plain, replayed.run,
                        [&](const Run& end) { return shows(plain, goal, finding.cause, end, budget); });
  return replayed;
}

const State& last_state(const Run& run) {
  return state_before(run, run.steps.size() - (!run.steps.empty() && run.steps.back().fault ? 1 : 0));
}

Trace describe_run(const Model& model, const Replayed& replayed, const Budget& budget) {
  const auto& [run, loop_start] = replayed;
  Trace trace;
  trace.last = trace.initial = model.describe_state(run.start);
  trace.steps.reserve(run.steps.size());
  StateView source = run.start;
  for (std::size_t number = 0; number <= run.steps.size(); ++number) {
    if (number == loop_start) trace.loop_start = trace.steps.size();
    if (number == run.steps.size()) break;
    for (const Step& step : parts_of(run.steps[number])) {
      budget.check_memory();
      TraceStep& shown =
          trace.steps.emplace_back(TraceStep{model.describe_step(step, source), {}, step.fault.has_value()});
      if (step.fault) break;
      const auto before = model.describe_difference(source, step.target);
      auto after = model.describe_difference(step.target, source);
      if (!after) after = model.describe_state(step.target);
      shown.changes = changes_between(before ? *before : trace.last, *after);
      trace.last = std::move(*after);
      source = step.target;
    }
  }
  trace.last = model.describe_state(source);
  for (auto* values : {&trace.initial, &trace.last})
    std::erase_if(*values, [](const NamedValue& named) { return named.value.empty(); });
  return trace;
}

}  // namespace hanrei::engine

#include "engine/refinement/single_run.hpp"

namespace hanrei::engine {
namespace {

bool loops_unseen(const Replayed& replayed, const Process& process) {
  const auto& [run, loop_start] = replayed;
  if (!loop_start || *loop_start >= run.steps.size() || state_before(run, *loop_start) != last_state(run)) return false;
  return std::ranges::all_of(std::span(run.steps).subspan(*loop_start), [&](const Step& step) {
    return is_internal(process.events[static_cast<std::size_t>(step.label)]);
  });
}

}  // namespace

SearchOutcome search_along(const Replayed& replayed, const Pairs& pairs, const Process& implementation,
                           Observation observation) {
  const std::unique_ptr<Explorer> explorer = pairs.explorer(Speed::reference);
  Successors steps(pairs.state_words());
  Finding finding{.path = pairs.initial_states()};
  for (std::span<const Step> rest = replayed.run.steps;; rest = rest.subspan(1)) {
    explorer->expand(finding.path.back(), steps);
    for (const FailedStep& failure : steps.failures()) {
      finding.cause = {0, Cause::Form::failed_step, failure.label, failure.fault};
      if (is_beyond_model(failure.fault)) return {.obstacles = {finding}};
      if (failure.fault != Pairs::forbidden_event || (!rest.empty() && rest[0].label == failure.label))
        return {.findings = {finding}};
    }
    if (rest.empty()) break;
    std::size_t step = 0;
    while (step < steps.size() &&
           (steps.label(step) != rest[0].label || pairs.implementation_of(steps.state(step)) != rest[0].target))
      ++step;
    if (step == steps.size()) return {.complete = true};  // the specification allows anything from here on
    finding.path.emplace_back(steps.state(step).begin(), steps.state(step).end());
  }
  Truth at_rest{};
  explorer->evaluate(pairs.at_rest(), finding.path.back(), {&at_rest, 1});
  finding.cause = {0, Cause::Form::deadlock};
  if (steps.size() == 0 && at_rest != Truth::yes) return {.findings = {finding}};
  if (observation != Observation::failures_divergences || !loops_unseen(replayed, implementation))
    return {.complete = true};
  const std::size_t entry = replayed.loop_start.value_or(0) + 1;
  for (const State& pair : std::span(finding.path).subspan(entry)) finding.loop.push_back({{}, pair});
  finding.path.resize(entry);
  finding.cause = {0, Cause::Form::lasso};
  return {.findings = {finding}};
}

}  // namespace hanrei::engine

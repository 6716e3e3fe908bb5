#include "methods/stepping/walk.hpp"

#include <fmt/format.h>

#include <random>
#include <stdexcept>
#include <utility>

#include "engine/verdicts.hpp"
#include "methods/replaying/retrace.hpp"
#include "support/text.hpp"

namespace hanrei::methods {

using engine::Cause;
using engine::Goal;

Walk::Walk(const engine::Problem& problem, const Budget& budget)
    : problem_(problem), budget_(budget), model_(plain_model_of(*problem.models)) {
  if (start_count() == 0) throw InputError({}, "the model has no initial state");
  start(0);
}

std::vector<engine::TraceStep> Walk::preview(std::size_t choice) const {
  return describe_run(plain(), {{last_state(run_), {choices_[choice]}}, {}}, budget_).steps;
}

std::string Walk::name_of(std::size_t choice) const {
  const engine::StepDescription description = plain().describe_step(parts_of(choices_[choice]).front(), {});
  return description.actor.empty() ? description.event : description.actor + "." + description.event;
}

void Walk::start(std::size_t number) {
  start_ = number;
  run_ = {plain().initial_states()[number], {}};
  look_ahead();
}

void Walk::take(std::size_t choice) {
  run_.steps.push_back(std::move(choices_[choice]));
  look_ahead();
}

void Walk::go_back(std::size_t steps) {
  run_.steps.resize(length() - std::min(steps, length()));
  look_ahead();
}

void Walk::look_ahead() {
  choices_.clear();
  if (length() > 0 && run_.steps.back().fault) return;
  bool has_grown = false;
  choices_ = model_.run([&](const engine::Model& /*whole*/) {
    if (std::exchange(has_grown, true)) {
      run_.start = plain().initial_states()[start_];
      for (std::size_t i = 0; i < length(); ++i) {
        auto again = plain().step_like(state_before(run_, i), run_.steps[i]);
        if (!again) throw std::logic_error("a step is lost in a larger model");
        run_.steps[i] = std::move(*again);
      }
    }
    return steps_from(plain(), last_state(run_), budget_);
  });
  std::vector<engine::Step> failures;
  std::ranges::copy_if(choices_, std::back_inserter(failures),
                       [](const engine::Step& step) { return step.fault.has_value(); });
  std::erase_if(choices_, [&](const engine::Step& step) {
    return std::ranges::any_of(failures, std::bind_front(passes_over, std::cref(step)));
  });
}

void Walk::wander(std::size_t steps, std::uint64_t seed) {
  std::mt19937_64 random(seed);  // unlike the distributions, it is the same in every library
  for (; steps > 0 && !choices_.empty(); --steps) {
    budget_.check();
    take(random() % choices_.size());
    if (!causes().empty()) return;
  }
}

std::optional<std::string> Walk::follow(const engine::Trace& trace) {
  Retraced retraced =
      model_.run([&](const engine::Model& /*whole*/) { return std::move(retrace(plain(), trace, budget_).front()); });
  const std::vector<engine::State> starts = plain().initial_states();
  start_ = std::ranges::find(starts, retraced.run.start) - starts.begin();
  run_ = std::move(retraced.run);
  look_ahead();
  if (!retraced.departure) return std::nullopt;
  return fmt::format("the run departs at step {}: {}", retraced.departure->step, retraced.departure->text);
}

engine::Trace Walk::trace(std::size_t first) const {
  const auto steps = std::span(run_.steps).subspan(first);
  return describe_run(plain(), {{state_before(run_, first), {steps.begin(), steps.end()}}, {}}, budget_);
}

std::size_t Walk::parts_in(std::size_t steps) const {
  std::size_t parts = 0;
  for (const engine::Step& step : std::span(run_.steps).first(steps)) parts += parts_of(step).size();
  return parts;
}

std::vector<engine::NamedValue> Walk::values() const {
  return describe_run(plain(), {{last_state(run_), {}}, {}}, budget_).initial;
}

std::string Walk::evaluate(const std::string& expression) const {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values()) {
    if (name == expression) return value;
    if (name.starts_with(expression + "[") && name.find(':') == std::string::npos)
      parts.push_back(fmt::format("{} = {}", name, value));
  }
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, ", "));
  return problem_.original->evaluate(expression, plain(), last_state(run_));
}

std::vector<std::pair<const Goal*, Cause::Form>> Walk::causes() const {
  const bool has_failed = length() > 0 && run_.steps.back().fault;
  std::vector<std::pair<const Goal*, Cause::Form>> found;
  const auto test = [&](const Goal& goal, Cause::Form form) {
    if (shows_cause(plain(), goal, {.form = form}, {{last_state(run_), {}}, {}}, false, budget_))
      found.emplace_back(&goal, form);
  };
  for (const Goal& goal : problem_.goals) {
    if (goal.form == Goal::Form::safety && has_failed) found.emplace_back(&goal, Cause::Form::failed_step);
    if (has_failed) continue;
    if (goal.form == Goal::Form::safety) test(goal, Cause::Form::deadlock);
    if (goal.form == Goal::Form::always) test(goal, Cause::Form::falsified);
  }
  return found;
}

std::vector<engine::Check> Walk::faults() const {
  std::vector<engine::Check> checks;
  for (const auto& [goal, form] : causes()) {
    checks.push_back({goal->name,
                      goal->statement,
                      goal->place,
                      engine::Verdict::violated,
                      {},
                      {violation_of(plain(), *goal, {.form = form}, {run_, {}}, budget_)}});
  }
  return checks;
}

}  // namespace hanrei::methods

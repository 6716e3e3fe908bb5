#include "engine/examiner.hpp"

namespace hanrei::engine {

Agenda::Agenda(std::span<const Goal> all, bool goes_on) : goals(all), keep_going(goes_on) {
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (goals[i].form == Goal::Form::safety) {
      failure_goal = deadlock_goal = i;
    } else if (goals[i].form == Goal::Form::always || goals[i].form == Goal::Form::reachable) {
      predicate_goals.push_back(i);
    }
  }
}

bool Agenda::empty() const {
  return !failure_goal && !deadlock_goal &&
         std::ranges::all_of(predicate_goals, [&](std::size_t goal) { return goals[goal].is_probe; });
}

bool Agenda::asks_for(const Cause& cause) const {
  if (cause.form == Cause::Form::failed_step) return failure_goal.has_value();
  return deadlock_goal == cause.goal || std::ranges::count(predicate_goals, cause.goal) > 0;
}

void Agenda::close(const Cause& cause) {
  if (goals[cause.goal].form != Goal::Form::safety) {
    std::erase(predicate_goals, cause.goal);
  } else if (!keep_going) {
    failure_goal = deadlock_goal = std::nullopt;
  } else if (cause.form == Cause::Form::deadlock && ++deadlocks == most_deadlocks) {
    deadlock_goal.reset();
  }
}

Examiner::Examiner(const StateSpace& space, const Agenda& agenda, const Budget& budget)
    : space_(space),
      agenda_(agenda),
      words_(space.state_words()),
      deadlock_(space, Speed::fastest, [&budget] { budget.check(); }) {}

void Examiner::examine_states(Explorer& explorer, StateView states) {
  truths_.resize(states.size() / words_);
  for (const std::size_t number : agenda_.predicate_goals) {
    const Goal& goal = agenda_.goals[number];
    const bool is_invariant = goal.form == Goal::Form::always;
    const Truth unremarkable = is_invariant ? Truth::yes : Truth::no;
    const Cause::Form decisive = is_invariant ? Cause::Form::falsified : Cause::Form::satisfied;
    explorer.evaluate(goal.predicate, states, truths_);
    for (std::size_t i = 0; i < truths_.size(); ++i) {
      if (truths_[i] == unremarkable) continue;
      sightings.record({number, truths_[i] == Truth::undefined ? Cause::Form::undefined : decisive},
                       states.subspan(i * words_, words_));
    }
  }
}

void Examiner::examine_steps(StateView sources, const Successors& steps) {
  const auto source = [&](std::size_t number) { return sources.subspan(number * words_, words_); };
  for (const FailedStep& failure : steps.failures()) {
    runs_were_cut |= failure.is_fatal;
    if (is_beyond_model(failure.fault)) {
      sightings.record({0, Cause::Form::beyond_model, failure.label, failure.fault}, source(failure.source));
    } else if (agenda_.failure_goal && failure.fault != excluded_step) {
      sightings.record({*agenda_.failure_goal, Cause::Form::failed_step, failure.label, failure.fault},
                       source(failure.source));
    }
  }
  if (!agenda_.deadlock_goal) return;
  for (std::size_t i = 0; i < steps.sources(); ++i) {
    if (deadlock_.system_moves(steps, i)) continue;
    const Cause deadlock{*agenda_.deadlock_goal, Cause::Form::deadlock,
                         Label{agenda_.keep_going ? space_.deadlock_signature(source(i)) : 0}};
    if (sightings.improved_by(deadlock, source(i)) && deadlock_.is_deadlock(source(i)))
      sightings.record(deadlock, source(i));
  }
}

}  // namespace hanrei::engine

#include "engine/search_worker.hpp"

namespace hanrei::engine {

SearchWorker::SearchWorker(const Model& model, StateStore& store, const Agenda& agenda, const Budget& budget)
    : explorer(model.explorer(Speed::fastest)),
      inserter(store),
      agenda_(agenda),
      words_(model.state_words()),
      deadlock_(model, Speed::fastest, [&budget] { budget.check(); }),
      steps_(words_) {}

void SearchWorker::take(StateView share) {
  unexpanded_ = share;
  truths_.resize(share.size() / words_);
  for (const std::size_t number : agenda_.predicate_goals) {
    const Goal& goal = agenda_.goals[number];
    const bool is_invariant = goal.form == Goal::Form::always;
    const Truth unremarkable = is_invariant ? Truth::yes : Truth::no;
    const Cause::Form decisive = is_invariant ? Cause::Form::falsified : Cause::Form::satisfied;
    explorer->evaluate(goal.predicate, share, truths_);
    for (std::size_t i = 0; i < truths_.size(); ++i) {
      if (truths_[i] == unremarkable) continue;
      sightings.record({number, truths_[i] == Truth::undefined ? Cause::Form::undefined : decisive}, source(i));
    }
  }
}

bool SearchWorker::advance() {
  if (unstored_.empty()) {
    explorer->expand(unexpanded_, steps_);
    examine_steps();
    transitions += steps_.size();
    unexpanded_ = unexpanded_.subspan(steps_.sources() * words_);
    unstored_ = steps_.states();
  }
  unstored_ = inserter.insert(unstored_);
  return unstored_.empty();
}

void SearchWorker::examine_steps() {
  for (const FailedStep& failure : steps_.failures()) {
    steps_failed = true;
    if (!agenda_.failure_goal) break;
    sightings.record({*agenda_.failure_goal, Cause::Form::failed_step, failure.label, failure.fault},
                     source(failure.source));
  }
  if (!agenda_.deadlock_goal) return;
  const Cause deadlock{*agenda_.deadlock_goal, Cause::Form::deadlock};
  for (std::size_t i = 0; i < steps_.sources(); ++i) {
    if (!deadlock_.system_moves(steps_, i) && sightings.improved_by(deadlock, source(i)) &&
        deadlock_.is_deadlock(source(i))) {
      sightings.record(deadlock, source(i));
    }
  }
}

}  // namespace hanrei::engine

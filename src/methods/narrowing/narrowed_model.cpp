#include "methods/narrowing/narrowed_model.hpp"

#include "engine/deadlock.hpp"
#include "engine/large/shipping.hpp"
#include "engine/replay.hpp"

namespace hanrei::methods {

using engine::PredicateId;
using engine::State;
using engine::StateView;
using engine::Step;
using engine::Truth;
using engine::Word;

namespace {

constexpr std::uint32_t true_until_tag = 1U << 30U;
constexpr std::uint32_t false_until_tag = 1U << 29U;

}  // namespace

class NarrowedModel::Filter final : public engine::Explorer {
 public:
  Filter(const NarrowedModel& owner, engine::Speed speed)
      : owner_(owner),
        words_(owner.state_words()),
        inner_(owner.model_->explorer(speed)),
        steps_(owner.model_->state_words()),
        deadlock_(*owner.model_, speed, [&budget = owner.budget_] { budget.check_memory(); }) {}

  void expand(StateView states, engine::Successors& out) override {
    owner_.passed_.strip(states.first(std::min(states.size(), steps_.batch_size() / 4 * words_)), sources_);
    inner_->expand(sources_, steps_);
    owner_.read_conditions(*inner_, steps_.states(), met_);
    out.clear();
    out.make_room(steps_.size());
    std::size_t size = 0;
    auto failure = steps_.failures().begin();
    for (std::size_t number = 0; number < steps_.sources(); ++number) {
      const StateView source = states.subspan(number * words_, words_);
      for (; failure != steps_.failures().end() && failure->source == number; ++failure) {
        if (owner_.counts(failure->fault, source)) {
          out.add_failure(failure->label, failure->fault, failure->is_fatal);
        } else {
          out.add_failure(failure->label, engine::excluded_step, false);
        }
      }
      for (std::size_t step = steps_.begin_of(number); step < steps_.end_of(number); ++step) {
        if (met_[step] == avoided) {
          out.add_failure(steps_.label(step), engine::excluded_step, false);
          continue;
        }
        owner_.passed_.write(steps_.state(step).data(), owner_.passed_.read(source) | met_[step],
                             out.words() + (size * words_));
        out.labels()[size++] = steps_.label(step);
      }
      out.end_source(size);
    }
  }

  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    const auto own = own_part(predicate);
    if (own) {
      owner_.passed_.strip(states, sources_);
      inner_->evaluate(*own, sources_, out);
    }
    if (own == predicate) return;
    const bool is_true_before =
        predicate == is_no_deadlock || (own && (static_cast<std::uint32_t>(predicate) & true_until_tag) != 0);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const StateView state = states.subspan(i * words_, words_);
      if (!owner_.has_passed_all(state)) {
        out[i] = is_true_before ? Truth::yes : Truth::no;
      } else if (!own) {
        out[i] = predicate == is_no_deadlock && deadlock_.is_deadlock(owner_.passed_.stripped(state)) ? Truth::no
                                                                                                      : Truth::yes;
      }
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override {
    marks_.assign(1, *owner_.narrowing_.is_in_doubt ? 1 : 0);
    std::ranges::copy(inner_->marks(), std::back_inserter(marks_));
    return marks_;
  }

 private:
  mutable std::vector<std::uint8_t> marks_;
  const NarrowedModel& owner_;
  std::size_t words_;
  std::unique_ptr<Explorer> inner_;
  engine::Successors steps_;
  engine::DeadlockTest deadlock_;
  State sources_;
  std::vector<Word> met_;
};

PredicateId NarrowedModel::true_until_passed(PredicateId predicate) {
  return PredicateId{static_cast<std::uint32_t>(predicate) | true_until_tag};
}

PredicateId NarrowedModel::false_until_passed(PredicateId predicate) {
  return PredicateId{static_cast<std::uint32_t>(predicate) | false_until_tag};
}

std::optional<PredicateId> NarrowedModel::own_part(PredicateId predicate) {
  if (predicate == has_passed || predicate == is_no_deadlock) return std::nullopt;
  return PredicateId{static_cast<std::uint32_t>(predicate) & ~(true_until_tag | false_until_tag)};
}

NarrowedModel::NarrowedModel(std::shared_ptr<const Model> model, Narrowing narrowing, const Budget& budget)
    : model_(std::move(model)),
      narrowing_(std::move(narrowing)),
      budget_(budget),
      passed_(*model_, narrowing_.passed.size()),
      all_passed_((Word{1} << narrowing_.passed.size()) - 1) {
  if (&model_->plain() != model_.get())
    plain_ =
        std::make_unique<NarrowedModel>(std::shared_ptr<const Model>(model_, &model_->plain()), narrowing_, budget);
}

void NarrowedModel::read_conditions(engine::Explorer& explorer, StateView states, std::vector<Word>& met) const {
  met.assign(states.size() / model_->state_words(), 0);
  std::vector<Truth> truths(met.size());
  const auto add = [&](PredicateId predicate, Word bits) {
    explorer.evaluate(predicate, states, truths);
    for (std::size_t i = 0; i < met.size(); ++i) met[i] |= truths[i] == Truth::yes ? bits : 0;
    if (bits != avoided && std::ranges::count(truths, Truth::undefined) > 0) *narrowing_.is_in_doubt = true;
  };
  for (std::size_t i = 0; i < narrowing_.passed.size(); ++i) add(narrowing_.passed[i], Word{1} << i);
  for (const PredicateId predicate : narrowing_.avoided) add(predicate, avoided);
}

Word NarrowedModel::conditions_in(StateView model_state) const {
  std::vector<Word> met;
  read_conditions(*model_->explorer(engine::Speed::reference), model_state, met);
  return met.front();
}

std::vector<State> NarrowedModel::initial_states() const {
  std::vector<State> states;
  for (const State& state : model_->initial_states()) {
    if (const Word met = conditions_in(state); met != avoided) states.push_back(passed_.extended(state, met));
  }
  return states;
}

std::unique_ptr<engine::Explorer> NarrowedModel::explorer(engine::Speed speed) const {
  return std::make_unique<Filter>(*this, speed);
}

std::unique_ptr<engine::Courier> NarrowedModel::courier() const { return courier_with(*model_, passed_); }

// What was never reached here may be reached on the runs that were left out.
Diagnostics NarrowedModel::describe_marks(std::span<const std::uint8_t> marks, bool /*complete*/) const {
  if (marks.empty()) return {};
  Diagnostics gaps = model_->describe_marks(marks.subspan(1), false);
  std::erase_if(gaps, [](const Diagnostic& note) { return note.code != "unfinished"; });
  if (marks.front() != 0)
    gaps.push_back(
        {Severity::warning,
         {},
         "a condition of --through has no value in some state: an index is out of range, or arithmetic fails",
         "unfinished"});
  return gaps;
}

Step NarrowedModel::narrowed(Step step, StateView source) const {
  const Word met = step.fault ? 0 : conditions_in(step.target);
  if (met == avoided || (step.fault && !counts(*step.fault, source)))
    return {.label = parts_of(step).front().label, .fault = engine::excluded_step};
  const auto extend = [&](Step& part) {
    if (!part.target.empty()) part.target = passed_.extended(part.target, passed_.read(source) | met);
  };
  std::ranges::for_each(step.parts, extend);
  extend(step);
  return step;
}

Step NarrowedModel::stripped(Step step) const {
  step.target = passed_.stripped(step.target);
  for (Step& part : step.parts) part.target = passed_.stripped(part.target);
  return step;
}

void NarrowedModel::for_each_step(StateView state, const std::function<void(const Step&)>& visit) const {
  model_->for_each_step(passed_.stripped(state), [&](const Step& step) { visit(narrowed(step, state)); });
}

std::optional<Step> NarrowedModel::step_like(StateView state, const Step& step) const {
  auto found = model_->step_like(passed_.stripped(state), stripped(step));
  return found ? std::optional(narrowed(std::move(*found), state)) : std::nullopt;
}

engine::Run NarrowedModel::plain_run(engine::Run run) const {
  if (!plain_) return run;
  run.start = passed_.stripped(run.start);
  for (Step& step : run.steps) step = stripped(std::move(step));
  engine::Run whole = model_->plain_run(std::move(run));
  whole.start = plain_->starting_at(whole.start);
  for (std::size_t i = 0; i < whole.steps.size(); ++i)
    whole.steps[i] = plain_->narrowed(std::move(whole.steps[i]), state_before(whole, i));
  return whole;
}

}  // namespace hanrei::methods

#pragma once

#include "engine/extension.hpp"

namespace hanrei::methods {

struct Narrowing {
  std::vector<engine::PredicateId> avoided;  // no state of a run satisfies any of these
  std::vector<engine::PredicateId> passed;   // nothing counts until each has been satisfied, in any order
  // Set if one of those is met where it has no value: the runs that were left out there may have counted.
  std::shared_ptr<std::atomic<bool>> is_in_doubt = std::make_shared<std::atomic<bool>>();
};

// A model whose other runs are cut off. Its states remember which of the conditions they have passed. A step that is
// cut off fails with `excluded_step`, so that its source is taken neither for a deadlock nor for the end of a run.
class NarrowedModel final : public engine::Model {
 public:
  // Predicates, besides the model's own.
  static constexpr engine::PredicateId has_passed{~1U};
  static engine::PredicateId true_until_passed(engine::PredicateId predicate);
  static engine::PredicateId false_until_passed(engine::PredicateId predicate);
  // The model's own predicate within one of these, if there is one.
  static std::optional<engine::PredicateId> own_part(engine::PredicateId predicate);

  // The model must have every step, and must watch the conditions.
  NarrowedModel(std::shared_ptr<const Model> model, Narrowing narrowing, const Budget& budget);

  [[nodiscard]] engine::State starting_at(engine::StateView model_state) const {
    return passed_.extended(model_state, conditions_in(model_state) & all_passed_);
  }

  [[nodiscard]] std::size_t state_bits() const override { return passed_.state_bits(); }
  [[nodiscard]] std::vector<engine::State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  [[nodiscard]] bool has_portable_words() const override { return model_->has_portable_words(); }
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override;
  [[nodiscard]] engine::PredicateId at_rest() const override { return is_no_deadlock; }
  [[nodiscard]] bool is_environment(engine::Label label) const override { return model_->is_environment(label); }
  [[nodiscard]] std::uint32_t deadlock_signature(engine::StateView state) const override {
    return model_->deadlock_signature(passed_.stripped(state));
  }
  [[nodiscard]] std::optional<Seconds> compile_after() const override { return model_->compile_after(); }
  bool compile(const std::function<bool()>& cancelled) const override { return model_->compile(cancelled); }

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;
  [[nodiscard]] std::optional<engine::Step> step_like(engine::StateView state, const engine::Step& step) const override;
  [[nodiscard]] std::size_t process_count() const override { return model_->process_count(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override {
    return model_->processes_of(label);
  }
  [[nodiscard]] bool has_joined_in(engine::StateView state, std::uint32_t process) const override {
    return model_->has_joined_in(passed_.stripped(state), process);
  }
  [[nodiscard]] const Model& plain() const override { return plain_ ? *plain_ : *this; }
  [[nodiscard]] engine::Run plain_run(engine::Run run) const override;

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override {
    return model_->describe_state(passed_.stripped(state));
  }
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override {
    return model_->describe_step(stripped(step), passed_.stripped(source));
  }
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override {
    return model_->describe_fault(stripped(step));
  }
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override {
    return model_->describe_deadlock(passed_.stripped(state));
  }
  [[nodiscard]] std::vector<engine::Remark> remarks_on_fault(const engine::Step& step,
                                                             engine::StateView source) const override {
    return model_->remarks_on_fault(stripped(step), passed_.stripped(source));
  }
  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(engine::StateView state) const override {
    return model_->remarks_on_deadlock(passed_.stripped(state));
  }
  // Its first mark is for being in doubt, and the model's follow.
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override;
  [[nodiscard]] std::vector<engine::Fact> facts_that_differ(engine::StateView state,
                                                            engine::StateView other) const override {
    return model_->facts_that_differ(passed_.stripped(state), passed_.stripped(other));
  }

 private:
  class Filter;

  // It is judged in the model itself, where no step is cut off.
  static constexpr engine::PredicateId is_no_deadlock{~2U};
  // In place of the conditions that a state satisfies.
  static constexpr engine::Word avoided = ~engine::Word{0};

  [[nodiscard]] bool has_passed_all(engine::StateView state) const { return passed_.read(state) == all_passed_; }
  [[nodiscard]] bool counts(engine::FaultId fault, engine::StateView source) const {
    return engine::is_beyond_model(fault) || has_passed_all(source);
  }
  // For each of the model's states, a bit for each condition to be passed that it satisfies, or else `avoided`.
  void read_conditions(engine::Explorer& explorer, engine::StateView states, std::vector<engine::Word>& met) const;
  [[nodiscard]] engine::Word conditions_in(engine::StateView model_state) const;
  [[nodiscard]] engine::Step narrowed(engine::Step step, engine::StateView source) const;
  [[nodiscard]] engine::Step stripped(engine::Step step) const;

  std::shared_ptr<const Model> model_;
  Narrowing narrowing_;
  const Budget& budget_;
  engine::Extension passed_;
  engine::Word all_passed_;
  std::unique_ptr<const NarrowedModel> plain_;
};

}  // namespace hanrei::methods

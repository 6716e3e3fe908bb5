#pragma once

#include "bridges/conformance/joined/monitor.hpp"
#include "engine/replay.hpp"

namespace hanrei::java {
class JavaModel;
}

namespace hanrei::conformance {

// A run with all that the code did in it.
struct Story {
  Events events;
  std::vector<std::size_t> ends;  // of each step but one that fails, among the events
};

// A step that a rule allows and no run takes.
struct Lack {
  Story way;  // to the state
  std::uint32_t state = 0;
  std::uint32_t action = 0;
  const tables::Alternative* rule = nullptr;
};

// All that the models of one comparison share.
struct Comparison {
  Comparison(const engine::Request& request, const tables::Document& document, std::shared_ptr<const CodeBase> code,
             const WeaveOptions& options, const Budget& limits, Diagnostics& diagnostics)
      : budget(limits),
        binding(request, document, std::move(code), limits, diagnostics),
        weave(binding, options, limits),
        monitor(binding, weave) {}

  const Budget& budget;
  Binding binding;
  Weave weave;
  Monitor monitor;
  // Of the disagreements that have been described, by their messages.
  std::map<std::string, Story> stories;
  std::map<std::string, Lack> lacks;
  // The states of the specification that satisfy JoinedModel::is_sought.
  std::set<std::uint32_t> sought;
  // Set if a property has told apart states of the specification that the code's runs do not.
  std::atomic<bool> is_ambiguous = false;
};

// The paper's three models joined: the woven program on the JVM, told in the words of the specification.
class JoinedModel final : public engine::Model {
 public:
  // Besides those of the design.
  static constexpr engine::PredicateId is_sought{1U << 24U};

  JoinedModel(std::shared_ptr<const engine::Model> code, Comparison& comparison);

  [[nodiscard]] std::size_t state_bits() const override { return code_->state_bits(); }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return code_->initial_states(); }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] std::uint32_t deadlock_signature(engine::StateView state) const override {
    return code_->deadlock_signature(state);
  }
  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;
  [[nodiscard]] std::optional<engine::Step> step_like(engine::StateView state,
                                                      const engine::Step& step) const override {
    return code_->step_like(state, step);
  }
  [[nodiscard]] std::size_t process_count() const override { return code_->process_count(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override {
    return code_->processes_of(label);
  }
  [[nodiscard]] const Model& plain() const override { return plain_ ? *plain_ : *this; }
  [[nodiscard]] engine::Run plain_run(engine::Run run) const override { return code_->plain_run(std::move(run)); }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override;
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override;
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override;
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override {
    return code_->describe_deadlock(state);
  }
  [[nodiscard]] std::vector<engine::Remark> remarks_on_fault(const engine::Step& step,
                                                             engine::StateView source) const override;
  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(engine::StateView state) const override {
    return code_->remarks_on_deadlock(state);
  }
  [[nodiscard]] std::vector<engine::Fact> facts_that_differ(engine::StateView state,
                                                            engine::StateView other) const override;

  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  [[nodiscard]] const Situation& situation_in(engine::StateView state) const;
  // Where the code leaves several open, the one that assumes least.
  [[nodiscard]] std::uint32_t specification_in(engine::StateView state) const;
  [[nodiscard]] Events events_of(const engine::Step& step, engine::StateView source) const;
  [[nodiscard]] engine::State last_described() const;
  // Of the run that was last described, up to that state.
  [[nodiscard]] Story story_up_to(engine::StateView state) const;

 private:
  class Evaluator;
  struct Told {
    engine::State source;
    Events events;
  };

  [[nodiscard]] engine::Truth truth_of(engine::PredicateId predicate, engine::StateView state) const;
  void tell(const Event& event, engine::StepDescription& description) const;
  void tell_of_action(const Event& event, engine::StepDescription& description) const;

  std::shared_ptr<const engine::Model> code_;
  const java::JavaModel& java_;
  Comparison& comparison_;
  std::unique_ptr<const JoinedModel> plain_;
  // The engine asks about a fault with only its last step, just after it has had the whole run described.
  mutable std::mutex mutex_;
  mutable std::map<engine::State, Told> told_;
  mutable engine::State last_;
  mutable std::map<std::int64_t, engine::State> sources_;  // of steps, by the one choice that the JVM numbers each with
};

}  // namespace hanrei::conformance

#include "bridges/vdm_java/contracts.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace hanrei::vdm_java {
namespace {

using engine::Kind;
using engine::StateView;
using engine::Step;

constexpr std::string_view not_executable = "the Java cannot go on: ";

struct Rewording {
  std::string_view thrown;
  Kind kind;
  std::string_view opening;
};

constexpr std::array rewordings{
    Rewording{"vdm.Contract$PreconditionViolation: ", Kind::precondition, ""},
    Rewording{"vdm.Contract$PostconditionViolation: ", Kind::postcondition, ""},
    Rewording{"vdm.Contract$InvariantViolation: ", Kind::invariant, ""},
    Rewording{"vdm.Contract$Violation: ", Kind::runtime_error, ""},
    Rewording{"vdm.Exit: ", Kind::exception, "nothing traps the "},
    Rewording{"java.lang.UnsupportedOperationException: ", Kind::runtime_error, not_executable},
    Rewording{"java.lang.ArithmeticException: long overflow", Kind::overflow,
              "an integer outgrows the 64 bits that it has in Java"},
    Rewording{"java.lang.ArithmeticException: / by zero", Kind::runtime_error, "division by zero"},
    Rewording{"java.lang.NullPointerException", Kind::runtime_error,
              "a value is used that is nil, or was never assigned"},
    Rewording{"java.lang.", Kind::runtime_error, "the Java throws "}};

engine::FaultDescription reworded(engine::FaultDescription fault) {
  constexpr std::string_view lead = "uncaught ";
  const std::size_t start = fault.message.find(lead);
  if (fault.kind != Kind::exception || start == std::string::npos) return fault;
  const std::string thrown = fault.message.substr(start + lead.size());
  for (const Rewording& rewording : rewordings) {
    if (thrown.starts_with(rewording.thrown))
      return {rewording.kind, std::string(rewording.opening) + thrown.substr(rewording.thrown.size()), fault.place};
  }
  return fault;
}

class RewordedModel final : public engine::Model {
 public:
  explicit RewordedModel(std::shared_ptr<const Model> model) : java(std::move(model)) {
    if (&java->plain() != java.get())
      plain_ = std::make_unique<RewordedModel>(std::shared_ptr<const Model>(java, &java->plain()));
  }

  [[nodiscard]] engine::FaultDescription describe_fault(const Step& step) const override {
    return reworded(java->describe_fault(step));
  }
  [[nodiscard]] const Model& plain() const override { return plain_ ? *plain_ : *this; }

  [[nodiscard]] std::size_t state_bits() const override { return java->state_bits(); }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return java->initial_states(); }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override {
    return java->explorer(speed);
  }
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override { return java->courier(); }
  [[nodiscard]] engine::PredicateId at_rest() const override { return java->at_rest(); }
  [[nodiscard]] bool is_environment(engine::Label label) const override { return java->is_environment(label); }
  [[nodiscard]] std::uint32_t deadlock_signature(StateView state) const override {
    return java->deadlock_signature(state);
  }
  void for_each_step(StateView state, const std::function<void(const Step&)>& visit) const override {
    java->for_each_step(state, visit);
  }
  [[nodiscard]] std::optional<Step> step_like(StateView state, const Step& step) const override {
    return java->step_like(state, step);
  }
  [[nodiscard]] std::vector<engine::Stretch> stretches_from(StateView state,
                                                            std::optional<std::uint32_t> holder) const override {
    return java->stretches_from(state, holder);
  }
  [[nodiscard]] bool joins_steps() const override { return java->joins_steps(); }
  [[nodiscard]] std::size_t process_count() const override { return java->process_count(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override {
    return java->processes_of(label);
  }
  [[nodiscard]] bool has_joined_in(StateView state, std::uint32_t process) const override {
    return java->has_joined_in(state, process);
  }
  [[nodiscard]] engine::Run plain_run(engine::Run run) const override { return java->plain_run(std::move(run)); }
  [[nodiscard]] bool are_alike(StateView a, StateView b) const override { return java->are_alike(a, b); }
  [[nodiscard]] bool skips_states() const override { return java->skips_states(); }
  [[nodiscard]] std::vector<engine::NamedValue> describe_state(StateView state) const override {
    return java->describe_state(state);
  }
  [[nodiscard]] engine::StepDescription describe_step(const Step& step, StateView source) const override {
    return java->describe_step(step, source);
  }
  [[nodiscard]] std::string describe_deadlock(StateView state) const override { return java->describe_deadlock(state); }
  [[nodiscard]] std::vector<engine::Remark> remarks_on_fault(const Step& step, StateView source) const override {
    return java->remarks_on_fault(step, source);
  }
  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(StateView state) const override {
    return java->remarks_on_deadlock(state);
  }
  [[nodiscard]] std::vector<engine::Fact> facts_that_differ(StateView state, StateView other) const override {
    return java->facts_that_differ(state, other);
  }
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override {
    return java->describe_marks(marks, complete);
  }

  const std::shared_ptr<const Model> java;

 private:
  std::unique_ptr<const RewordedModel> plain_;
};

class RewordedModels final : public engine::ModelSource {
 public:
  explicit RewordedModels(std::unique_ptr<ModelSource> models) : models_(std::move(models)) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    return std::make_shared<RewordedModel>(models_->model_for(demands));
  }
  void enlarge(const engine::Outgrown& outgrown) override { models_->enlarge(outgrown); }

 private:
  std::unique_ptr<ModelSource> models_;
};

class RewordedOriginal final : public engine::Original {
 public:
  explicit RewordedOriginal(std::shared_ptr<const Original> original) : original_(std::move(original)) {}

  [[nodiscard]] engine::Listing listing() const override { return original_->listing(); }
  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override { return original_->diagrams(); }
  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& model,
                                     StateView state) const override {
    return original_->evaluate(expression, *dynamic_cast<const RewordedModel&>(model).java, state);
  }

 private:
  std::shared_ptr<const Original> original_;
};

// To reach an implicit definition is no fault of the specification.
void excuse_what_cannot_run(engine::Check& check) {
  const auto cannot_run = [](const engine::Violation& violation) {
    return violation.message.starts_with(not_executable);
  };
  if (check.violations.empty() || !std::ranges::all_of(check.violations, cannot_run)) return;
  check.verdict = engine::Verdict::inconclusive;
  check.reason = check.violations.front().message;
  check.place = check.violations.front().place;
  check.violations.clear();
}

}  // namespace

engine::Problem in_vdm_terms(engine::Problem problem) {
  problem.models = std::make_unique<RewordedModels>(std::move(problem.models));
  problem.original = std::make_shared<RewordedOriginal>(problem.original);
  for (engine::Goal& goal : problem.goals)
    goal.statement = replace_all(goal.statement, "failed assertion", "broken contract");
  problem.conclude = [conclude = problem.conclude](engine::Result& result) {
    conclude(result);
    for (engine::Check& check : result.checks) excuse_what_cannot_run(check);
  };
  return problem;
}

}  // namespace hanrei::vdm_java

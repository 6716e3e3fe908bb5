#include "notations/csp/assertions.hpp"

#include "engine/refinement/refinement.hpp"
#include "notations/csp/evaluation/large_stack.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

using engine::Refinement;

// A function of the prelude's, and the definitions that are its arguments; or only one definition.
struct Recipe {
  std::string_view function;
  std::vector<DefinitionId> arguments;
  std::optional<DefinitionId> below_tau;
};

class ScriptProcess final : public engine::ProcessSource {
 public:
  ScriptProcess(std::shared_ptr<Loaded> loaded, Recipe recipe)
      : loaded_(std::move(loaded)), recipe_(std::move(recipe)) {}

  std::shared_ptr<const engine::Process> process() override {
    std::shared_ptr<const engine::Process> made;
    loaded_->has_checked = true;
    on_large_stack([&] {
      std::vector<Value> arguments;
      arguments.reserve(recipe_.arguments.size());
      for (const DefinitionId argument : recipe_.arguments) arguments.push_back(loaded_->value_of(argument));
      Value term = recipe_.function.empty() ? arguments[0] : call(recipe_.function, arguments);
      if (recipe_.below_tau) term = call("Hidden::BelowTau", {term, loaded_->value_of(*recipe_.below_tau)});
      made = loaded_->compiler->process(term, loaded_->program.definitions[recipe_.arguments[0]].span);
    });
    return made;
  }

  void enlarge(engine::FaultId fault) override {
    on_large_stack([&] { loaded_->compiler->enlarge(fault); });
  }

  [[nodiscard]] std::optional<engine::Unanswerable> suspect() const override { return loaded_->compiler->suspect(); }
  [[nodiscard]] std::string name_of(Event event) const override { return loaded_->compiler->events.name_of(event); }

  bool meets(Event event, engine::PredicateId condition) override {
    bool is_in = false;
    on_large_stack([&] {
      const Value set = loaded_->value_of(loaded_->conditions[static_cast<std::size_t>(condition)]);
      is_in = loaded_->compiler->events.is_in(event & ~engine::hidden_bit, loaded_->compiler->evaluator.canonical(set));
    });
    return is_in;
  }

 private:
  Value call(std::string_view function, const std::vector<Value>& arguments) {
    const auto& definitions = loaded_->program.definitions;
    return loaded_->compiler->evaluator.apply(
        loaded_->value_of(std::ranges::find(definitions, function, &Definition::name) - definitions.begin()),
        arguments);
  }

  std::shared_ptr<Loaded> loaded_;
  Recipe recipe_;
};

std::vector<Refinement> parts_of_claim(const Claim& claim, const std::shared_ptr<Loaded>& loaded) {
  using engine::Observation;
  const auto make = [&](std::string_view function, std::vector<DefinitionId> arguments) {
    return std::make_shared<ScriptProcess>(loaded, Recipe{function, std::move(arguments), claim.below_tau});
  };
  const auto observation = static_cast<Observation>(claim.assertion.semantics);
  const DefinitionId subject = claim.subject.value_or(0);
  const auto process = make("", {claim.process});
  switch (claim.assertion.form) {
    case Assertion::Form::refinement: return {{Refinement::Form::refines, observation, process, make("", {subject})}};
    case Assertion::Form::deadlock_free: return {{Refinement::Form::deadlock_free, observation, process}};
    case Assertion::Form::divergence_free: return {{Refinement::Form::divergence_free, observation, process}};
    case Assertion::Form::deterministic: return {{Refinement::Form::deterministic, observation, process}};
    case Assertion::Form::has_trace: break;
  }
  const Refinement can{Refinement::Form::can_follow, Observation::traces, make("Hidden::Trace", {subject}), process};
  if (observation == Observation::traces) return {can};
  return {{Refinement::Form::must_follow, observation, make("Hidden::Following", {claim.process, subject}),
           make("Hidden::TraceThenAnything", {subject})},
          can};
}

}  // namespace

std::vector<engine::Goal> goals_of(const std::shared_ptr<Loaded>& loaded) {
  std::vector<engine::Goal> goals;
  for (const Claim& claim : loaded->program.claims) {
    const Assertion& assertion = claim.assertion;
    engine::Goal& goal =
        goals.emplace_back(engine::Goal{engine::Goal::Form::refinement, single_line(normalize(assertion.text)),
                                        assertion.text, loaded->program.sources.place(assertion.span)});
    if (assertion.semantics == Semantics::richer) {
      goal.form = engine::Goal::Form::unsupported;
      goal.reason = "the refusal-testing and revivals models are not supported";
    } else {
      goal.processes = std::make_shared<const engine::ProcessClaim>(
          engine::ProcessClaim{parts_of_claim(claim, loaded), assertion.is_negated});
    }
  }
  return goals;
}

}  // namespace hanrei::csp

#include "notations/eventb/checking/loading.hpp"

#include <fmt/format.h>

#include "notations/eventb/checking/temporal.hpp"
#include "notations/eventb/project/listing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace concrete {
namespace {

class OnlyModel final : public engine::ModelSource {
 public:
  explicit OnlyModel(std::shared_ptr<const MachineModel> model) : model_(std::move(model)) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& /*demands*/) override { return model_; }

 private:
  std::shared_ptr<const MachineModel> model_;
};

class AnimatedOriginal final : public engine::Original {
 public:
  AnimatedOriginal(std::shared_ptr<const MachineModel> model, Project project)
      : model_(std::move(model)), project_(std::move(project)) {}

  [[nodiscard]] engine::Listing listing() const override { return listing_of(project_); }

  // A machine has no control states, so its events are the loops of one.
  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override {
    const Machine& machine = model_->instance().machine;
    engine::Diagram diagram{machine.name, {machine.name}};
    for (const Event& event : machine.events) {
      if (!event.is_initialisation()) diagram.arrows.push_back({{0}, 0, event.label, event.place});
    }
    return {diagram};
  }

  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& /*model*/,
                                     engine::StateView state) const override {
    return model_->evaluate(expression, state);
  }

 private:
  std::shared_ptr<const MachineModel> model_;
  Project project_;
};

std::vector<engine::Goal> goals_of(const Machine& machine, const engine::Request& request, MachineModel& model) {
  using Form = engine::Goal::Form;
  std::vector<engine::Goal> goals;
  if (!machine.is_context)
    goals.push_back({.name = "safety", .statement = "no deadlock, and every event is well defined"});
  const auto add = [&](const Labelled& claim) {
    const bool is_own = claim.component == machine.name && claim.label != "safety";
    goals.push_back({Form::always, is_own ? claim.label : claim.component + "/" + claim.label, to_text(claim.formula),
                     claim.place, model.add({.predicate = claim.formula})});
  };
  std::ranges::for_each(machine.invariants, add);
  for (const Labelled& axiom : machine.axioms) {
    if (machine.is_context && axiom.is_theorem) add(axiom);
  }
  std::size_t number = 0;
  for (const std::string& text : request.values_of("--ltl")) {
    goals.push_back({.form = Form::temporal,
                     .name = fmt::format("ltl{}", ++number),
                     .statement = single_line(text),
                     .formula = read_temporal(text, model),
                     .kind = engine::Kind::ltl});
  }
  std::vector<engine::Goal> selected;
  for (const std::size_t position : select_goals(goals, request.properties)) selected.push_back(goals[position]);
  return selected;
}

void withhold(engine::Check& check, const std::string& reason) {
  check.verdict = engine::Verdict::inconclusive;
  check.reason = reason;
  check.violations.clear();
}

// Takes back the verdicts that rest on a guess.
void apply_doubts(const MachineModel& model, const engine::Goal& goal, std::vector<engine::PredicateId> atoms,
                  engine::Check& check) {
  const MachineModel::Doubts doubts = model.doubts();
  const bool is_temporal = goal.form == engine::Goal::Form::temporal;
  std::ranges::copy(is_temporal ? atoms_of(goal.formula) : std::vector{goal.predicate}, std::back_inserter(atoms));
  for (const engine::PredicateId atom : atoms) {
    for (engine::Violation& violation : check.violations) {
      if (violation.kind == engine::Kind::runtime_error && doubts.undefined.contains(atom))
        violation.message = doubts.undefined.at(atom);
    }
    if (doubts.unsure.contains(atom) && (is_temporal || check.verdict == engine::Verdict::holds))
      withhold(check, doubts.unsure.at(atom));
  }
  if (check.verdict != engine::Verdict::holds) return;
  if (!model.instance().has_all_setups) {
    withhold(
        check,
        fmt::format("it holds for the {} of the axioms that were tried, but there may be more; give constants with -D",
                    counted(model.instance().setups.size(), "solution")));
  } else if (doubts.may_be_deadlocked && goal.form != engine::Goal::Form::always) {
    withhold(check, "in some state no event is enabled with parameters from --ints, which may be a deadlock");
  }
}

}  // namespace
}  // namespace concrete

std::vector<engine::Setting> animation_settings() {
  const std::vector<std::string> commands{"check", "run", "replay", "tests", "mutate", "strengthen"};
  return {{"--set-size", "N", "Event-B: the size of a carrier set that the axioms leave open (default: 3)", commands},
          {"--ints", "LOW..HIGH", "Event-B: the integers to choose where nothing else limits them (default: -1..3)",
           commands},
          {"--ltl", "FORMULA", "Event-B: also check this, such as 'G({x > 0} => F [event])'", {"check", "replay"}}};
}

engine::Problem load_machine(const std::shared_ptr<const Machine>& machine, const Project& project,
                             const engine::Request& request, const Budget& budget) {
  const concrete::Bounds bounds = concrete::bounds_of(*machine, request);
  std::shared_ptr<concrete::MachineModel> model;
  try {
    model = std::make_shared<concrete::MachineModel>(machine, bounds, budget);
  } catch (const InputError& error) {
    // A limit of the compiler's is met by the machine as a whole.
    if (error.faults().front().place == Place{}) throw InputError(machine->place, error.what());
    throw;
  }
  engine::Problem problem{.models = std::make_unique<concrete::OnlyModel>(model),
                          .goals = concrete::goals_of(model->instance().machine, request, *model),
                          .original = std::make_shared<concrete::AnimatedOriginal>(model, project),
                          .assumptions = model->instance().assumptions};
  for (const std::string& text : request.conditions) {
    const Formula condition = model->instance().read(text);
    if (!is_predicate(condition->op)) throw InputError({}, quoted_text(text) + " is not a predicate");
    problem.conditions.push_back(model->add({.predicate = condition}));
  }
  for (const Formula& equation : bounds.equations) problem.assumptions.push_back(to_text(equation));
  problem.conclude = [model, goals = problem.goals, conditions = problem.conditions,
                      window = bounds.window](engine::Result& result) {
    if (model->doubts().is_windowed) result.assumptions.push_back(describe(window));
    for (std::size_t i = 0; i < std::min(goals.size(), result.checks.size()); ++i)
      concrete::apply_doubts(*model, goals[i], conditions, result.checks[i]);
  };
  return problem;
}

}  // namespace hanrei::eventb

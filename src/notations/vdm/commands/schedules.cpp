#include <fmt/format.h>

#include "notations/vdm/commands/commands.hpp"
#include "notations/vdm/commands/courier.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// An expression under every schedule and every loose choice, as a model for the engine.
namespace hanrei::vdm::exec {
namespace {

using engine::StateView;
using Conditions = std::vector<const Definition*>;  // predicate 0 is `at_rest`, and these follow

class ScheduleModel final : public engine::Model {
 public:
  // A condition must be judged at once, and so cannot be held back.
  ScheduleModel(std::shared_ptr<Stepper> stepper, Conditions conditions, bool travels)
      : stepper_(std::move(stepper)),
        conditions_(std::move(conditions)),
        pupil_(travels && conditions_.empty() ? std::make_unique<WorldPupil>(*stepper_) : nullptr) {}

  [[nodiscard]] std::size_t state_bits() const override { return 32; }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return {{stepper_->initial()}}; }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed /*speed*/) const override {
    return std::make_unique<Access>(*this);
  }
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override {
    return pupil_ ? std::make_unique<WorldCourier>(*stepper_, pupil_.get()) : nullptr;
  }
  // Threads that are left waiting when the expression has its value are no deadlock.
  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] std::size_t process_count() const override { return most_searched_threads; }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override {
    const std::scoped_lock lock(stepper_->mutex);
    return {&stepper_->site(label).thread, 1};
  }

  void for_each_step(StateView state, const std::function<void(const engine::Step&)>& visit) const override {
    std::vector<engine::Step> steps;
    {
      const std::scoped_lock lock(stepper_->mutex);
      stepper_->for_each_step(state[0], [&](const engine::Step& step) { steps.push_back(step); });
    }
    std::ranges::for_each(steps, visit);
  }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(StateView state) const override {
    const std::scoped_lock lock(stepper_->mutex);
    stepper_->thaw(state[0]);
    const World& world = stepper_->session.machine.world;
    std::vector<engine::NamedValue> values;
    const auto add = [&](std::string name, const Value& value) {
      if (!value.is(Tag::undefined)) values.push_back({std::move(name), brief(value, world.objects, 400)});
    };
    for (const Variable& variable : stepper_->session.program.variables()) {
      if (variable.definition != nullptr && variable.definition->kind == DefinitionKind::variable &&
          variable.static_slot >= 0 && variable.static_slot < std::ssize(world.statics))
        add(qualified_name(*variable.definition), world.statics[variable.static_slot]);
    }
    for (std::size_t i = 0; i < world.objects.size(); ++i) {
      if (!world.objects[i].is_cell()) continue;
      const Shape& shape = *world.objects[i].cell().shape;
      std::map<std::string, int> namesakes;
      for (std::size_t slot = 0; slot < shape.fields.size(); ++slot) {
        const Field& field = shape.fields[slot];
        if (field.ignored) continue;
        add(fmt::format("{}#{}.{}{}", shape.name, i + 1, field.name, std::string(namesakes[field.name]++, '\'')),
            world.objects[i][slot]);
      }
    }
    if (world.threads[0].frames.empty()) add("RESULT", world.threads[0].stack[0]);
    return values;
  }

  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step, StateView source) const override {
    const std::scoped_lock lock(stepper_->mutex);
    if (source.empty()) return stepper_->site(step.label).description;
    return stepper_->narrate(source[0], step);
  }

  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override {
    const std::scoped_lock lock(stepper_->mutex);
    return stepper_->describe(step);
  }

  [[nodiscard]] std::vector<engine::Remark> remarks_on_fault(const engine::Step& step,
                                                             StateView source) const override {
    const std::scoped_lock lock(stepper_->mutex);
    stepper_->narrate(source[0], step);
    const Machine& machine = stepper_->session.machine;
    return machine.calls_of(machine.current());
  }

  [[nodiscard]] std::string describe_deadlock(StateView /*state*/) const override {
    return "every thread waits for permission";
  }

  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(StateView state) const override {
    const std::scoped_lock lock(stepper_->mutex);
    stepper_->thaw(state[0]);
    return stepper_->session.machine.waiting_threads();
  }

 private:
  class Access final : public engine::Explorer {
   public:
    explicit Access(const ScheduleModel& model) : model_(model), stepper_(*model.stepper_) {}

    void expand(StateView states, engine::Successors& out) override {
      const std::scoped_lock lock(stepper_.mutex);
      Program& program = stepper_.session.program;
      program.holds_back = model_.pupil_ != nullptr;
      const std::unique_ptr<Program, void (*)(Program*)> restore(&program,
                                                                 [](Program* held) { held->holds_back = false; });
      out.clear();
      for (std::size_t source = 0; source < states.size() && !out.full(); ++source) {
        try {
          out.end_source(add_steps(states[source], out));
        } catch (const HeldBack& held) {
          model_.pupil_->hold_back(held.need, states[source]);
          out.add_failure({}, engine::excluded_step, false);
          out.end_source(out.size());
        }
      }
    }

    void evaluate(engine::PredicateId predicate, StateView states, std::span<engine::Truth> out) override {
      const std::scoped_lock lock(stepper_.mutex);
      for (std::size_t i = 0; i < states.size(); ++i) out[i] = truth_of(static_cast<std::size_t>(predicate), states[i]);
    }

    [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

   private:
    // Gives the number of all the steps in `out`.
    std::size_t add_steps(std::uint64_t state, engine::Successors& out) {
      std::size_t size = out.size();
      stepper_.for_each_step(state, [&](const engine::Step& step) {
        if (step.fault) {
          out.add_failure(step.label, *step.fault);
          return;
        }
        out.make_room(1, size);
        out.words()[size] = step.target[0];
        out.labels()[size++] = step.label;
      });
      return size;
    }

    engine::Truth truth_of(std::size_t predicate, std::uint64_t state) {
      try {
        const bool holds =
            predicate == 0
                ? stepper_.has_main_ended(state)
                : expect(stepper_.evaluate(*model_.conditions_[predicate - 1], state), Tag::boolean).payload() != 0;
        return holds ? engine::Truth::yes : engine::Truth::no;
      } catch (const Fault&) {
        return engine::Truth::undefined;
      }
    }

    const ScheduleModel& model_;
    Stepper& stepper_;
  };

  std::shared_ptr<Stepper> stepper_;
  Conditions conditions_;
  std::unique_ptr<WorldPupil> pupil_;  // if its states travel
};

class ScheduleModels final : public engine::ModelSource {
 public:
  ScheduleModels(std::shared_ptr<Stepper> stepper, Conditions conditions)
      : stepper_(std::move(stepper)), conditions_(std::move(conditions)) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    return std::make_shared<const ScheduleModel>(stepper_, conditions_, demands.travels);
  }
  void enlarge(const engine::Outgrown& outgrown) override {
    for (const engine::Step& step : outgrown.steps) stepper_->widen(step.fault.value_or(engine::FaultId{}));
  }

 private:
  std::shared_ptr<Stepper> stepper_;
  Conditions conditions_;
};

void add_results(const Stepper& stepper, engine::Result& result) {
  if (result.limit && stepper.has_chosen) {
    result.diagnostics.push_back(
        {Severity::note,
         {},
         "every order of each 'for all' and every loose choice is tried; --first-choices tries only the schedules",
         "loose"});
  }
  if (result.verdict() != engine::Verdict::holds) return;
  if (stepper.results.empty() && result.assumptions.empty())
    result.diagnostics.push_back(
        {Severity::warning, {}, "nothing fails, but no run of the expression ever ends", "endless"});
  const bool is_cut = stepper.results.size() > Stepper::most_results;
  engine::Exhibit exhibit{
      "results", is_cut ? "Some values of the expression" : "Every value of the expression", {"value"}};
  for (const Value& value : stepper.results) {
    if (!value.is(Tag::nothing)) exhibit.rows.push_back({{brief(value, {}, 400)}});
  }
  if (result.assumptions.size() <= (stepper.session.program.mode().chooses ? 0 : 1))
    result.exhibits.push_back(std::move(exhibit));
}

}  // namespace

engine::Problem every_run_of(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics) {
  const auto stepper = std::make_shared<Stepper>(request, budget, diagnostics);
  engine::Problem problem;
  Conditions conditions;
  for (const std::string& text : request.conditions) {
    conditions.push_back(&stepper->session.specification->add_expression(text));
    problem.conditions.push_back(static_cast<engine::PredicateId>(conditions.size()));
  }
  problem.goals = {{.name = "safety",
                    .statement = "no run of " + single_line(request.expression.value_or("")) + " fails or deadlocks"}};
  select_goals(problem.goals, request.properties);

  problem.models = std::make_unique<ScheduleModels>(stepper, std::move(conditions));
  problem.original = text_of(stepper->session.program.spec());
  if (!stepper->session.program.mode().chooses) problem.assumptions.emplace_back("the first of each loose choice");
  problem.conclude = [stepper](engine::Result& result) { add_results(*stepper, result); };
  return problem;
}

}  // namespace hanrei::vdm::exec

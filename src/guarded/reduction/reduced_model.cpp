#include "guarded/reduction/reduced_model.hpp"

#include <map>
#include <mutex>
#include <set>
#include <stdexcept>

#include "guarded/reduction/dead_values.hpp"
#include "guarded/reduction/fusion.hpp"
#include "guarded/reduction/relevance.hpp"
#include "guarded/reference.hpp"

namespace hanrei::guarded {
namespace {

using engine::State;
using engine::StateView;

// What a state of the base has for each element of the program's variables. Where they do not correspond, `start`.
std::vector<Integer> values_in(StateView state, const GuardedModel& base, const Program& program) {
  std::vector<Integer> values = program.start;
  auto value = values.begin();
  for (const Variable& original : base.program().variables) {
    const Variable& variable = program.variables[original.id];
    for (std::uint32_t i = 0; variable.length == original.length && i < variable.length; ++i) {
      if (const Integer given = base.layout().read(state, original, i); variable.range.contains(given))
        value[i] = given;
    }
    value += variable.length;
  }
  return values;
}

class ReducedModel final : public GuardedModel {
 public:
  struct Traits {
    bool skips_states = false;
    std::map<std::uint32_t, Variable> joined_in;  // by process
    std::vector<bool> is_relevant;                // by variable
    State base_start;
  };

  ReducedModel(std::shared_ptr<const GuardedModel> base, Program program, const Composition& composition, Traits traits,
               const Budget& budget)
      : GuardedModel(std::move(program), composition, budget),
        base_(std::move(base)),
        traits_(std::move(traits)),
        base_reference_(base_->bytecode()) {}

  [[nodiscard]] std::vector<State> initial_states() const override {
    std::set<State> states;
    for (const State& state : base_->initial_states()) states.insert(projected(state));
    return {states.begin(), states.end()};
  }

  [[nodiscard]] engine::Run plain_run(engine::Run run) const override {
    const std::vector<State> starts = base_->initial_states();
    const auto start = std::ranges::find(starts, run.start, [&](const State& state) { return projected(state); });
    std::vector<engine::Step> parts;
    for (const engine::Step& step : run.steps) std::ranges::copy(parts_of(step), std::back_inserter(parts));
    std::unique_lock lock(mutex_);
    auto steps = start == starts.end() ? std::nullopt : base_reference_.follow(*start, parts);
    lock.unlock();
    if (!steps) throw std::logic_error("a run of the reduced model is not one of the plain model");
    return base_->plain_run({*start, std::move(*steps)});
  }

  [[nodiscard]] bool has_joined_in(StateView state, std::uint32_t process) const override {
    const auto flag = traits_.joined_in.find(process);
    return flag != traits_.joined_in.end() && layout().read(state, flag->second, 0) != 0;
  }

  [[nodiscard]] bool are_alike(StateView a, StateView b) const override {
    if (&base_->plain() != base_.get()) return std::ranges::equal(a, b);
    for (const Variable& variable : base_->program().variables) {
      for (std::uint32_t i = 0; traits_.is_relevant[variable.id] && i < variable.length; ++i) {
        if (base_->layout().read(a, variable, i) != base_->layout().read(b, variable, i)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool skips_states() const override { return traits_.skips_states; }
  [[nodiscard]] bool joins_steps() const override { return skips_states() || base_->joins_steps(); }
  [[nodiscard]] std::uint32_t deadlock_signature(StateView state) const override {
    return signature_of(state, base_->program().processes);
  }
  [[nodiscard]] const Model& plain() const override { return base_->plain(); }
  [[nodiscard]] engine::PredicateId at_rest() const override { return base_->at_rest(); }
  [[nodiscard]] bool is_environment(Label label) const override { return base_->is_environment(label); }
  [[nodiscard]] std::size_t process_count() const override { return base_->process_count(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(Label label) const override {
    return base_->processes_of(label);
  }
  // What it has dropped is shown as it was at the start.
  [[nodiscard]] std::vector<engine::NamedValue> describe_state(StateView state) const override {
    State whole = traits_.base_start;
    for (const Variable& original : base_->program().variables) {
      const Variable& variable = program().variables[original.id];
      for (std::uint32_t i = 0;
           traits_.is_relevant[original.id] && variable.length == original.length && i < variable.length; ++i) {
        if (const Integer value = layout().read(state, variable, i); original.range.contains(value))
          base_->layout().write(whole, original, i, value);
      }
    }
    return base_->describe_state(whole);
  }
  [[nodiscard]] std::string describe_deadlock(StateView /*state*/) const override { return {}; }
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step, StateView /*source*/) const override {
    return base_->describe_step(step, {});
  }
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override {
    return base_->describe_fault(step);
  }
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override {
    return base_->describe_marks(marks, complete);
  }

 private:
  [[nodiscard]] State projected(StateView state) const { return state_with(values_in(state, *base_, program())); }

  std::shared_ptr<const GuardedModel> base_;
  Traits traits_;
  mutable std::mutex mutex_;
  mutable Reference base_reference_;
};

// A label tells only who begins a step. For fairness, the state tells who was moved along in any part of it.
void record_joining_in(Program& program, const Survey& survey, FusionPlan& plan, ReducedModel::Traits& traits) {
  for (const StepFacts& step : survey.steps) {
    for (const Move& move : step.moves) {
      if (!move.is_met) continue;
      const Variable flag{static_cast<std::uint32_t>(program.variables.size()), {0, 1}};
      const auto [entry, is_new] = traits.joined_in.try_emplace(move.from.process, flag);
      step.step->body.emplace_back(Assign{entry->second, 0, 1});
      if (!is_new) continue;
      program.variables.push_back(flag);
      program.start.push_back(0);
      plan.prologue.emplace_back(Assign{flag, 0, 0});
    }
  }
}

std::vector<Point> starts_of(const GuardedModel& base, std::span<const State> states) {
  std::set<Point> starts;
  for (const State& state : states) {
    std::uint32_t number = 0;
    for (const Process& process : base.program().processes)
      starts.insert(
          {number++, static_cast<std::uint32_t>(base.layout().read(state, process.control, process.element))});
  }
  return {starts.begin(), starts.end()};
}

bool any_independent(const Independences& all) {
  return std::ranges::any_of(all, [](const auto& process) {
    return std::ranges::any_of(process, [](const Independence& location) { return !location.holds_if.is(0); });
  });
}

}  // namespace

std::shared_ptr<const engine::Model> reduce(std::shared_ptr<const GuardedModel> base, Program program,
                                            const engine::Demands& demands, Reductions reductions,
                                            const Budget& budget) {
  const std::vector<State> initial = base->initial_states();
  if (initial.empty()) return base;
  program.start = values_in(initial.front(), *base, program);
  program.start_up.clear();
  std::vector<engine::PredicateId> predicates = demands.watched;
  predicates.push_back(base->at_rest());
  for (std::uint32_t number = 0; number < program.predicates.size(); ++number) {
    if (std::ranges::count(predicates, engine::PredicateId{number}) == 0) program.predicates[number] = 0;
  }
  bool differs = !base->bytecode().resume.empty() || std::ranges::any_of(program.variables, &Variable::is_tentative);
  const std::vector<bool> is_relevant = reductions.of_values ? relevant_variables(base->program(), predicates)
                                                             : std::vector(program.variables.size(), true);
  if (reductions.of_values) differs |= keep_only(is_relevant, program);

  const Survey survey(program, demands.watched, budget);
  std::vector<bool> may_reset(program.variables.size(), reductions.of_values);
  for (const std::uint32_t variable : program.scratch) may_reset[variable] = true;
  differs |= reset_dead_values(program, survey, may_reset, budget);

  FusionPlan plan{.keeps_cycles = demands.cycles, .starts = starts_of(*base, initial)};
  if (reductions.of_interleaving && !demands.every_step && program.steps.empty())
    plan.independence = find_independence(program, survey, demands.fair, budget);
  ReducedModel::Traits traits{any_independent(plan.independence), {}, is_relevant, initial.front()};
  if (demands.fair) record_joining_in(program, survey, plan, traits);
  if (!differs && !traits.skips_states && traits.joined_in.empty()) return base;

  const Composition composition = fuse(program, survey, plan, budget);
  program.processes.clear();
  return std::make_shared<const ReducedModel>(std::move(base), std::move(program), composition, std::move(traits),
                                              budget);
}

}  // namespace hanrei::guarded

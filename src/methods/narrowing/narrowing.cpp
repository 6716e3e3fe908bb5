#include "methods/narrowing/narrowing.hpp"

#include "engine/refinement/refinement.hpp"
#include "engine/verify.hpp"

namespace hanrei::methods {
namespace {

using engine::Automaton;
using engine::Goal;
using engine::Verdict;

class NarrowedModels final : public engine::ModelSource {
 public:
  NarrowedModels(ModelSource& models, const Narrowing& narrowing, const Budget& budget)
      : models_(models), narrowing_(narrowing), budget_(budget) {}

  std::shared_ptr<const engine::Model> model_for(const engine::Demands& demands) override {
    // A merged step could fail on the far side of a state that is to be avoided or passed.
    engine::Demands wider{narrowing_.avoided, demands.cycles, demands.fair, true, demands.travels};
    std::ranges::copy(narrowing_.passed, std::back_inserter(wider.watched));
    for (const engine::PredicateId predicate : demands.watched) {
      if (const auto own = NarrowedModel::own_part(predicate)) wider.watched.push_back(*own);
    }
    return std::make_shared<const NarrowedModel>(models_.model_for(wider), narrowing_, budget_);
  }

  void enlarge(const engine::Outgrown& outgrown) override { models_.enlarge(outgrown); }

 private:
  ModelSource& models_;
  const Narrowing& narrowing_;
  const Budget& budget_;
};

// Two copies of the claim: it starts in one that accepts nothing, and crosses over once the run has passed.
Automaton once_passed(const Automaton& claim) {
  const engine::Letter passed = engine::Letter{1} << claim.atoms.size();
  const std::uint64_t added_mark = claim.all_marks == 0 ? 1 : 0;
  const auto size = static_cast<std::uint32_t>(claim.states.size());
  Automaton both{claim.atoms, std::vector<std::vector<Automaton::Edge>>(2 * claim.states.size()),
                 claim.all_marks | added_mark};
  both.atoms.push_back(NarrowedModel::has_passed);
  for (std::uint32_t state = 0; state < size; ++state) {
    for (const auto& [target, guard, marks] : claim.states[state]) {
      both.states[state].push_back({target, guard & engine::Cube{.absent = passed}, 0});
      both.states[state].push_back({size + target, guard & engine::Cube{.present = passed}, 0});
      both.states[size + state].push_back({size + target, guard, marks | added_mark});
    }
  }
  return both;
}

Goal counted_once_passed(Goal goal) {
  switch (goal.form) {
    case Goal::Form::always:
    case Goal::Form::always_reachable: goal.predicate = NarrowedModel::true_until_passed(goal.predicate); break;
    case Goal::Form::reachable: goal.predicate = NarrowedModel::false_until_passed(goal.predicate); break;
    case Goal::Form::temporal:
      goal.formula = implies(eventually(engine::Formula(NarrowedModel::has_passed)), goal.formula);
      break;
    case Goal::Form::compound: std::ranges::transform(goal.parts, goal.parts.begin(), counted_once_passed); break;
    case Goal::Form::claim:
      if (goal.claim->atoms.size() < engine::most_atoms) {
        goal.claim = std::make_shared<const Automaton>(once_passed(*goal.claim));
      } else {
        goal.form = Goal::Form::unsupported;
        goal.reason = "the claim has too many conditions to take one more";
      }
      break;
    default: break;
  }
  return goal;
}

// A way on that the whole model has is not lost by leaving out the runs that take it.
void drop_settled_parts(engine::ModelSource& models, Goal& goal, const engine::SearchOptions& options,
                        const Budget& budget) {
  std::erase_if(goal.parts, [&](const Goal& part) {
    return part.form == Goal::Form::always_reachable &&
           verify(models, {&part, 1}, options, budget).verdict() == engine::Verdict::holds;
  });
}

// Each has processes of its own, whose events the conditions are about.
std::vector<Goal> with_narrowed_claims(std::span<const Goal> goals, const Narrowing& narrowing) {
  std::vector<Goal> narrowed(goals.begin(), goals.end());
  for (Goal& goal : narrowed) {
    if (!goal.processes) continue;
    engine::ProcessClaim claim = *goal.processes;
    claim.avoided = narrowing.avoided;
    claim.passed = narrowing.passed;
    goal.processes = std::make_shared<const engine::ProcessClaim>(std::move(claim));
  }
  return narrowed;
}

}  // namespace

engine::Result verify_narrowed(engine::ModelSource& models, std::span<const Goal> goals, const Narrowing& narrowing,
                               const engine::SearchOptions& options, const Budget& budget) {
  if (std::ranges::all_of(goals,
                          [](const Goal& goal) { return goal.processes || goal.form == Goal::Form::unsupported; }))
    return verify(models, with_narrowed_claims(goals, narrowing), options, budget);
  std::vector<Goal> narrowed;
  for (Goal goal : goals) {
    drop_settled_parts(models, goal, options, budget);
    narrowed.push_back(narrowing.passed.empty() ? goal : counted_once_passed(goal));
  }
  // Two more goals ask whether there is any run, and any that is never cut off: only such a run can violate the last.
  const auto is_about_runs = [](const Goal& goal) {
    return goal.form == Goal::Form::temporal || goal.form == Goal::Form::claim;
  };
  const bool needs_whole_run = !narrowing.avoided.empty() && std::ranges::any_of(goals, is_about_runs);
  narrowed.push_back({.form = Goal::Form::reachable, .predicate = NarrowedModel::has_passed});
  if (needs_whole_run)
    narrowed.push_back(
        {.form = Goal::Form::temporal, .formula = eventually(always(!engine::Formula(NarrowedModel::has_passed)))});
  NarrowedModels source(models, narrowing, budget);
  engine::Result result = verify(source, narrowed, options, budget);

  const auto doubt_about = [&](const Goal& goal) -> std::string {
    const engine::Check& some_run = result.checks[goals.size()];
    const engine::Check& no_whole_run = result.checks.back();
    if (some_run.verdict != Verdict::holds)
      return some_run.violations.empty() ? some_run.reason : "no run meets the constraints, so nothing was checked";
    if (!needs_whole_run || !is_about_runs(goal) || no_whole_run.verdict == Verdict::violated) return {};
    return no_whole_run.reason.empty() ? "no run meets the constraints to its end, so nothing was checked"
                                       : no_whole_run.reason;
  };
  for (std::size_t i = 0; i < goals.size(); ++i) {
    engine::Check& check = result.checks[i];
    const bool rests_on_all_runs =
        check.violations.empty() ? check.verdict == Verdict::holds && !check.witness : !check.violations.front().trace;
    if (std::string doubt = doubt_about(goals[i]); rests_on_all_runs && !doubt.empty())
      check = {check.name, check.statement, check.place, Verdict::inconclusive, std::move(doubt)};
  }
  result.checks.resize(goals.size());
  return result;
}

}  // namespace hanrei::methods

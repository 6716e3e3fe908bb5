#include "methods/replaying/recheck.hpp"

#include <fmt/format.h>

#include <variant>

#include "engine/temporal/translation.hpp"
#include "engine/verdicts.hpp"
#include "methods/narrowing/narrowed_model.hpp"
#include "methods/replaying/recheck_claim.hpp"
#include "methods/replaying/retrace.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::methods {
namespace {

using engine::Cause;
using engine::Check;
using engine::Goal;
using engine::Replayed;
using engine::Verdict;

class StartingAt final : public engine::StateSpace {
 public:
  StartingAt(const engine::Model& model, engine::State start) : model_(model), start_(std::move(start)) {}

  [[nodiscard]] std::size_t state_bits() const override { return model_.state_bits(); }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return {start_}; }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override {
    return model_.explorer(speed);
  }
  [[nodiscard]] engine::PredicateId at_rest() const override { return model_.at_rest(); }
  [[nodiscard]] std::optional<Seconds> compile_after() const override { return model_.compile_after(); }
  bool compile(const std::function<bool()>& cancelled) const override { return model_.compile(cancelled); }

 private:
  const engine::Model& model_;
  engine::State start_;
};

// It cannot be told whether the fault is gone.
struct Undecided {
  std::string reason;
};
struct Shown {
  Cause::Form form;
  Replayed replayed;
};
struct Gone {};
using Judgement = std::variant<Shown, Undecided, Gone>;

class Recheck {
 public:
  Recheck(const engine::Problem& problem, const engine::Model& model, const Goal& goal, const SavedRun& saved,
          const engine::SearchOptions& options, const Budget& budget)
      : problem_(problem), model_(model), goal_(goal), saved_(saved), options_(options), budget_(budget) {}

  Check run(Listed listed = Listed::every_step) {
    const std::vector<Retraced> runs = retrace(model_, saved_.trace, budget_, listed);
    Check check{saved_.name, goal_.statement, goal_.place};
    for (const Retraced& retraced : runs) {
      Judgement judgement = judge(retraced);
      if (retraced.passed_failure && !std::holds_alternative<Shown>(judgement))
        judgement = Shown{Cause::Form::failed_step, {*retraced.passed_failure, {}}};
      if (const auto* undecided = std::get_if<Undecided>(&judgement)) check.reason = undecided->reason;
      if (const auto* shown = std::get_if<Shown>(&judgement)) {
        engine::Violation violation = violation_of(model_, goal_, {.form = shown->form}, shown->replayed, budget_);
        const bool is_same = violation.kind == saved_.fault;
        if (is_same || check.violations.empty()) check.violations = {std::move(violation)};
        if (is_same) break;
      }
    }
    if (check.violations.empty()) {
      conclude(runs.front(), check);
    } else {
      check.verdict = Verdict::violated;
      check.reason =
          check.violations.front().kind == saved_.fault ? "the fault is still there" : "the run ends in another fault";
    }
    return check;
  }

 private:
  void conclude(const Retraced& retraced, Check& check) const {
    check.witness = describe_run(model_, {retraced.run, {}}, budget_);
    const auto& difference = retraced.difference;
    const auto& departure = saved_.fault || !difference ? retraced.departure : difference;
    const auto place_of = [](const Retraced::Difference& found) {
      return found.step == 0 ? "at the start" : fmt::format("at step {}", found.step);
    };
    if (departure) {
      check.departs_at = departure->step;
      check.reason = fmt::format("the run departs {}: {}", place_of(*departure), departure->text);
    } else if (check.reason.empty()) {
      check.verdict = Verdict::holds;
      check.reason = saved_.fault ? "the fault is gone from this run" : "the same as it was saved";
    }
    if (saved_.fault && difference)
      check.reason += fmt::format("; the first difference is {}: {}", place_of(*difference), difference->text);
  }

  [[nodiscard]] Judgement judge(const Retraced& retraced) const {
    const engine::Run& run = retraced.run;
    if (const auto fault = run.steps.empty() ? std::nullopt : run.steps.back().fault) {
      if (engine::is_beyond_model(*fault)) return Undecided{model_.describe_fault(run.steps.back()).message};
      return Shown{Cause::Form::failed_step, {run, {}}};
    }
    if (!saved_.fault) return Gone{};
    // That an atomic sequence never ends shows in none of its parts.
    if (saved_.fault == engine::Kind::livelock && !saved_.trace.loop_start) {
      for (const engine::Step& step : steps_from(model_, last_state(run), budget_)) {
        if (!step.fault || is_beyond_model(*step.fault) || model_.describe_fault(step).kind != saved_.fault) continue;
        engine::Run endless = run;
        endless.steps.push_back(step);
        return Shown{Cause::Form::failed_step, {std::move(endless), {}}};
      }
    }
    if (goal_.form == Goal::Form::always) return judge_each_state(run);
    if (retraced.departure) return Gone{};
    switch (goal_.form) {
      case Goal::Form::safety: return judge_end(run);
      case Goal::Form::always_reachable: return judge_way_back(run);
      case Goal::Form::temporal:
      case Goal::Form::claim: return judge_whole_run(retraced);
      default: return Undecided{goal_.reason.empty() ? "no single run can violate this check" : goal_.reason};
    }
  }

  [[nodiscard]] Judgement first_shown(const Goal& goal, std::initializer_list<Cause::Form> forms,
                                      const Replayed& replayed) const {
    for (const Cause::Form form : forms) {
      if (shows_cause(model_, goal, {.form = form}, replayed, options_.fair, budget_)) return Shown{form, replayed};
    }
    return Gone{};
  }

  // A deadlock is not gone if it has only been put off by steps that leave no choice.
  [[nodiscard]] Judgement judge_end(engine::Run run) const {
    constexpr std::size_t most_forced_steps = 1000;
    for (std::size_t forced = 0; forced <= most_forced_steps; ++forced) {
      if (shows_cause(model_, goal_, {.form = Cause::Form::deadlock}, {{last_state(run), {}}, {}}, false, budget_))
        return Shown{Cause::Form::deadlock, {std::move(run), {}}};
      std::vector<engine::Step> steps = steps_from(model_, last_state(run), budget_);
      if (saved_.fault != engine::Kind::deadlock || steps.size() != 1 || steps.front().fault) break;
      run.steps.push_back(std::move(steps.front()));
    }
    return Gone{};
  }

  [[nodiscard]] Judgement judge_each_state(engine::Run run) const {
    for (std::size_t length = 0; length <= run.steps.size(); ++length) {
      Judgement judgement =
          first_shown(goal_, {Cause::Form::undefined, Cause::Form::falsified}, {{state_before(run, length), {}}, {}});
      if (auto* shown = std::get_if<Shown>(&judgement)) {
        run.steps.resize(length);
        return Shown{shown->form, {std::move(run), {}}};
      }
    }
    return Gone{};
  }

  [[nodiscard]] Judgement judge_way_back(const engine::Run& run) const {
    const Goal way_back{.form = Goal::Form::reachable, .predicate = goal_.predicate};
    const NarrowedModel narrowed({std::shared_ptr<void>(), &model_}, {.avoided = problem_.conditions}, budget_);
    const auto outcome =
        search(StartingAt(narrowed, narrowed.starting_at(last_state(run))), {&way_back, 1}, nullptr, options_, budget_);
    for (const engine::Finding& obstacle : outcome.obstacles) {
      if (is_outgrowth(obstacle.cause.fault)) throw NoRoom(failing_step(narrowed, obstacle));
    }
    if (outcome.findings.empty() && outcome.complete && !outcome.runs_were_cut)
      return Shown{Cause::Form::trap, {run, {}}};
    if (outcome.findings.empty() || outcome.findings.front().cause.form != Cause::Form::satisfied)
      return Undecided{"the search for a way back did not come to an end"};
    return Gone{};
  }

  [[nodiscard]] Judgement judge_whole_run(const Retraced& retraced) const {
    const engine::Run& run = retraced.run;
    if (!saved_.trace.loop_start) {
      // Only an automaton tells that a finite run violates a formula however it goes on.
      Goal as_claim = goal_;
      if (!goal_.claim) {
        auto automaton = translate(!goal_.formula, budget_);
        if (!automaton) return Undecided{"the formula is past the limits of the translator"};
        as_claim.claim = std::make_shared<const engine::Automaton>(std::move(*automaton));
      }
      return first_shown(as_claim, {Cause::Form::undefined, Cause::Form::falsified}, {run, {}});
    }
    if (const auto lasso = closed(retraced, *saved_.trace.loop_start)) return judge_lasso(*lasso);
    // A value that is overwritten before it is read may differ the first time round.
    engine::Trace twice = saved_.trace;
    twice.steps.insert(twice.steps.end(),
                       saved_.trace.steps.begin() + static_cast<std::ptrdiff_t>(*saved_.trace.loop_start),
                       saved_.trace.steps.end());
    for (const Retraced& longer : retrace(model_, twice, budget_)) {
      if (const auto lasso = closed(longer, saved_.trace.steps.size())) return judge_lasso(*lasso);
    }
    return Undecided{"the steps of the loop no longer lead back to where it starts"};
  }

  // A run that fairness rules out has not been mended, and a fair one may differ from it in a single step.
  [[nodiscard]] Judgement judge_lasso(const Replayed& lasso) const {
    Judgement judgement = first_shown(goal_, {Cause::Form::lasso}, lasso);
    if (std::holds_alternative<Gone>(judgement) && options_.fair &&
        shows_cause(model_, goal_, {.form = Cause::Form::lasso}, lasso, false, budget_))
      return Undecided{"the run still violates this, but is not fair; 'check --fair' searches those that are"};
    return judgement;
  }

  // A counter that nothing reads need not come back to its value.
  [[nodiscard]] std::optional<Replayed> closed(const Retraced& retraced, std::size_t loop_start) const {
    const engine::Run& run = retraced.run;
    if (retraced.departure || (!run.steps.empty() && run.steps.back().fault)) return std::nullopt;
    const auto before_loop = std::ranges::upper_bound(retraced.ends, loop_start) - retraced.ends.begin();
    const auto reduced =
        problem_.models->model_for({goal_.claim ? goal_.claim->atoms : atoms_of(goal_.formula), true, false, true});
    if (!reduced->are_alike(state_before(run, before_loop), last_state(run))) return std::nullopt;
    return Replayed{run, before_loop};
  }

  const engine::Problem& problem_;
  const engine::Model& model_;
  const Goal& goal_;
  const SavedRun& saved_;
  const engine::SearchOptions& options_;
  const Budget& budget_;
};

// Each part is asked of a model that watches it. The first that does not pass has the say.
Check recheck_parts(const engine::Problem& problem, const Goal& goal, const SavedRun& saved,
                    const engine::SearchOptions& options, const Budget& budget) {
  Check check;
  for (const Goal& part : goal.parts) {
    check = RoomyModel(*problem.models, {{part.predicate}, true, false, true}).run([&](const engine::Model& whole) {
      return Recheck(problem, whole.plain(), part, saved, options, budget).run();
    });
    if (check.verdict != Verdict::holds) break;
  }
  return check;
}

bool ends_in_failure(const SavedRun& saved) { return !saved.trace.steps.empty() && saved.trace.steps.back().fails; }

}  // namespace

bool is_shown_by_its_run(const SavedRun& saved) {
  const bool may_be_of_several = saved.fault == engine::Kind::race || saved.fault == engine::Kind::conformance;
  return saved.has_run && (!may_be_of_several || ends_in_failure(saved));
}

Check recheck(const engine::Problem& problem, RoomyModel& model, const SavedRun& saved,
              const engine::SearchOptions& options, const Budget& budget, Listed listed) {
  auto found = std::ranges::find(problem.goals, saved.name, &Goal::name);
  if (found == problem.goals.end() && (saved.fault == engine::Kind::deadlock || ends_in_failure(saved)))
    found = std::ranges::find(problem.goals, Goal::Form::safety, &Goal::form);
  if (found != problem.goals.end() && found->form == engine::Goal::Form::refinement && saved.fault)
    return recheck_claim(*found, saved, budget);
  const Goal goal = found != problem.goals.end() && saved.fault
                        ? *found
                        : Goal{.form = Goal::Form::unsupported,
                               .reason = "the model has no check called " + quoted_text(saved.name) + " any more"};
  if (goal.form == Goal::Form::compound) return recheck_parts(problem, goal, saved, options, budget);
  return model.run([&](const engine::Model& whole) {
    return Recheck(problem, whole.plain(), goal, saved, options, budget).run(listed);
  });
}

}  // namespace hanrei::methods

#include "engine/verify.hpp"

#include <fmt/format.h>

#include "engine/examiner.hpp"
#include "engine/large/cluster.hpp"
#include "engine/large/shipping.hpp"
#include "engine/large/size_advice.hpp"
#include "engine/refinement/refinement.hpp"
#include "engine/replay.hpp"
#include "engine/temporal/lasso.hpp"
#include "engine/temporal/stuttering.hpp"
#include "engine/temporal/translation.hpp"
#include "engine/temporal/trap.hpp"
#include "engine/verdicts.hpp"
#include "support/host.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::engine {
namespace {

using Form = Goal::Form;

// Goals that share a search.
struct Inquiry {
  std::vector<std::size_t> numbers;
  std::vector<Goal> goals;               // those, and then a probe for each premise that is about one state
  std::vector<const Premise*> premises;  // of the probes
  Demands demands;
  std::shared_ptr<const Automaton> automaton;  // of the bad runs of the only goal
  // A claim may count steps, and nothing in it says so. Where states are skipped, this stands in for it.
  std::shared_ptr<const Automaton> blind_to_stuttering;
};

struct Attempt {
  std::shared_ptr<const Model> model;
  SearchOutcome outcome;
};

bool is_about_one_state(const Formula& formula) { return formula->form == Formula::Form::atom; }

class Verification {
 public:
  Verification(ModelSource& models, std::span<const Goal> goals, SearchOptions options, const Budget& budget)
      : models_(models), goals_(goals), options_(std::move(options)), budget_(budget) {
    for (const Goal& goal : goals) result_.checks.push_back({goal.name, goal.statement, goal.place});
  }

  Result run() && {
    std::vector<std::vector<std::size_t>> groups(1);
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      const Form form = goals_[i].form;
      if (form == Form::unsupported) {
        result_.checks[i].reason = goals_[i].reason;
      } else if (form == Form::safety || form == Form::always || form == Form::reachable) {
        groups.front().push_back(i);
      } else {
        groups.push_back({i});
      }
    }
    std::erase(groups, std::vector<std::size_t>());
    if (options_.hunt) *options_.hunt /= std::max<double>(1, groups.size());
    for (const auto& group : groups) {
      if (!takes_part_in(goals_[group.front()])) continue;
      if (goals_[group.front()].form == Form::compound) {
        answer_parts(goals_[group.front()], result_.checks[group.front()]);
      } else {
        answer_within_limits(group);
      }
    }
    statistics_.time = budget_.elapsed();
    statistics_.memory = peak_resident_memory();
    result_.statistics = statistics_;
    return std::move(result_);
  }

 private:
  // Ranks share the searches for single states and for refinement, which come first. The rest are left to the first.
  bool takes_part_in(const Goal& goal) {
    const bool is_shared = goal.form == Form::safety || goal.form == Form::always || goal.form == Form::reachable ||
                           goal.form == Form::refinement;
    if (is_shared || options_.cluster == nullptr) return true;
    if (!options_.cluster->leads()) return false;
    options_.cluster = nullptr;
    result_.diagnostics.push_back(
        {Severity::warning, goal.place,
         "ranks cannot share a search for cycles, so the first one checks the temporal properties alone",
         "not-shared"});
    return true;
  }

  // Parts about single states come first, since they cost less and their counterexamples say more.
  void answer_parts(const Goal& goal, Check& check) {
    check.verdict = Verdict::holds;
    for (const bool about_states : {true, false}) {
      std::vector<Goal> parts;
      std::ranges::copy_if(goal.parts, std::back_inserter(parts),
                           [&](const Goal& part) { return (part.form == Form::always) == about_states; });
      Result found = Verification(models_, parts, options_, budget_).run();
      add_figures(found.statistics.value_or(Statistics{}), found.limit);
      if (result_.exhibits.empty()) result_.exhibits = std::move(found.exhibits);
      std::ranges::copy_if(found.diagnostics, std::back_inserter(result_.diagnostics),
                           [](const Diagnostic& note) { return is_one_of(note.code, {"vacuous", "unfinished"}); });
      for (Check& part : found.checks) {
        check.is_vacuous |= part.is_vacuous;
        std::ranges::move(part.violations, std::back_inserter(check.violations));
        if (part.verdict == Verdict::inconclusive) check.reason = part.reason;
      }
      if (!check.violations.empty()) check.reason.clear();
      if (!check.reason.empty() || !check.violations.empty()) check.verdict = found.verdict();
      if (check.verdict != Verdict::holds || check.is_vacuous) break;
    }
    check.is_vacuous &= check.verdict == Verdict::holds;
    std::ranges::sort(check.violations, {}, [](const Violation& found) {
      return std::pair(found.trace ? found.trace->steps.size() : 0, found.message);
    });
    if (!options_.keep_going && !check.violations.empty()) check.violations.resize(1);
  }

  void add_figures(const Statistics& more, std::optional<Limit> limit) {
    statistics_.add(more);
    if (limit) result_.limit = limit;
  }

  void answer_within_limits(const std::vector<std::size_t>& group) {
    try {
      budget_.check();
      if (const Goal& goal = goals_[group.front()]; goal.form == Form::refinement) {
        check_claim(*goal.processes, options_, budget_, result_.checks[group.front()], statistics_, result_);
      } else {
        answer(group);
      }
    } catch (const LimitReached& reached) {
      result_.limit = reached.limit();
      options_.give_up_at(reached.limit());
      give_up(group, reached.what());
    }
  }

  void give_up(const std::vector<std::size_t>& group, const std::string& reason) {
    for (const std::size_t number : group) {
      if (result_.checks[number].verdict == Verdict::inconclusive) result_.checks[number].reason = reason;
    }
  }

  // Nothing if a formula is too large.
  [[nodiscard]] std::optional<Inquiry> prepare(std::vector<Goal> goals) const {
    Inquiry inquiry{.goals = std::move(goals)};
    Demands& demands = inquiry.demands;
    const Goal& first = inquiry.goals.front();
    if (first.form == Form::temporal || first.form == Form::claim) {
      auto automaton = first.claim ? simplified(*first.claim, budget_) : translate(!first.formula, budget_);
      if (!automaton) return std::nullopt;
      auto closed = first.claim ? closed_under_stuttering(*automaton, budget_) : std::nullopt;
      demands = {automaton->atoms, true, options_.fair, first.claim ? !closed : counts_steps(first.formula)};
      if (closed) inquiry.blind_to_stuttering = std::make_shared<const Automaton>(std::move(*closed));
      inquiry.automaton = std::make_shared<const Automaton>(std::move(*automaton));
      return inquiry;
    }
    demands.every_step = demands.cycles = first.form == Form::always_reachable;
    for (const Goal& goal : inquiry.goals) {
      if (goal.form != Form::safety) demands.watched.push_back(goal.predicate);
    }
    return inquiry;
  }

  void answer(const std::vector<std::size_t>& group) {
    std::vector<Goal> goals;
    goals.reserve(group.size());
    for (const std::size_t number : group) goals.push_back(goals_[number]);
    auto inquiry = prepare(std::move(goals));
    if (!inquiry) {
      give_up(group, "the formula is past the limits of the translator: split it, or name its parts in the model");
      return;
    }
    inquiry->numbers = group;
    for (const std::size_t number : group) {
      for (const Premise& premise : goals_[number].premises) {
        if (!is_about_one_state(premise.formula)) continue;
        inquiry->goals.push_back({.form = Form::reachable, .predicate = premise.formula->atom, .is_probe = true});
        inquiry->premises.push_back(&premise);
        inquiry->demands.watched.push_back(premise.formula->atom);
      }
    }
    Attempt done = attempt(*inquiry);
    if (done.model->skips_states() && needs_every_step(*inquiry, done)) {
      inquiry->demands.every_step = true;
      done = attempt(*inquiry);
    }
    record(*inquiry, done);
  }

  [[nodiscard]] bool needs_every_step(const Inquiry& inquiry, const Attempt& done) const {
    const auto& [model, outcome] = done;
    if (inquiry.blind_to_stuttering && !outcome.findings.empty())
      return !replay(*model, inquiry.goals.front(), outcome.findings.front(), options_.fair, budget_);
    // A fault in a merged step hides the states just before it.
    if (!outcome.runs_were_cut || !outcome.complete) return false;
    for (std::size_t i = 0; i < inquiry.numbers.size(); ++i) {
      if (!is_found(outcome, i)) return true;
    }
    return options_.keep_going && inquiry.goals.front().form == Form::safety;
  }

  static bool is_found(const SearchOutcome& outcome, std::size_t goal) {
    return std::ranges::any_of(outcome.findings, [&](const Finding& finding) { return finding.cause.goal == goal; });
  }

  // Searches until the model has room for all that it meets.
  Attempt attempt(const Inquiry& inquiry) {
    Demands demands = inquiry.demands;
    demands.travels = options_.moves_states();
    for (;;) {
      Attempt done{models_.model_for(demands), {}};
      done.outcome = search_in(*done.model, inquiry);
      Outgrown outgrown;
      for (const Finding& obstacle : done.outcome.obstacles) {
        if (is_outgrowth(obstacle.cause.fault)) outgrown.steps.push_back(failing_step(*done.model, obstacle));
      }
      if (outgrown.steps.empty() || done.outcome.limit) return done;
      outgrown.states_searched = done.outcome.statistics.states;
      models_.enlarge(outgrown);
    }
  }

  [[nodiscard]] SearchOutcome search_in(const Model& model, const Inquiry& inquiry) const {
    const Goal& first = inquiry.goals.front();
    if (first.form == Form::always_reachable) {
      const TrapQuestion question(first.predicate);
      return search(model, inquiry.goals, &question, options_, budget_);
    }
    if (!inquiry.automaton) return search(model, inquiry.goals, nullptr, options_, budget_);
    const bool is_blind = inquiry.blind_to_stuttering && model.skips_states();
    const Product product(model, is_blind ? *inquiry.blind_to_stuttering : *inquiry.automaton, first.extends_runs,
                          budget_);
    const LassoQuestion question(product, options_.fair);
    std::vector<Goal> goals = inquiry.goals;
    goals.front() = {.form = Form::always, .predicate = Product::has_hope};
    SearchOutcome outcome = search(product, goals, &question, options_, budget_);
    for (auto* findings : {&outcome.findings, &outcome.obstacles}) {
      for (Finding& finding : *findings) finding = product.project(finding);
    }
    for (State& state : outcome.sample) state = product.model_state(state);
    return outcome;
  }

  void record(const Inquiry& inquiry, const Attempt& done) {
    const auto& [model, outcome] = done;
    add_figures(outcome.statistics, outcome.limit);
    explain_size(*model, outcome.sample, result_);
    if (options_.moves_states() && !courier_for(*model) &&
        std::ranges::count(result_.diagnostics, "not-portable", &Diagnostic::code) == 0)
      result_.diagnostics.push_back(not_portable("the states of this model"));
    for (const Finding& finding : outcome.findings) {
      if (finding.cause.goal >= inquiry.numbers.size()) continue;
      const std::size_t number = inquiry.numbers[finding.cause.goal];
      add_finding(*model, goals_[number], finding, options_.fair, budget_, result_.checks[number]);
    }
    const auto is_deadlock = [](const Finding& finding) { return finding.cause.form == Cause::Form::deadlock; };
    if (std::ranges::count_if(outcome.findings, is_deadlock) == Agenda::most_deadlocks) {
      result_.diagnostics.push_back(
          {Severity::note,
           {},
           fmt::format("only the nearest {} deadlocks are looked for", Agenda::most_deadlocks),
           "more-deadlocks"});
    }
    if (!outcome.obstacles.empty() && !outcome.limit) {
      const Step step{.label = outcome.obstacles.front().cause.label, .fault = outcome.obstacles.front().cause.fault};
      const auto [kind, message, place] = model->plain().describe_fault(step);
      result_.diagnostics.push_back(
          {Severity::warning, place.value_or(model->plain().describe_step(step, {}).place), message, "unfinished"});
      give_up(inquiry.numbers, message);
      return;
    }
    // A search along an automaton leaves out states, so its marks tell only of what it could not follow.
    Diagnostics marked =
        model->describe_marks(outcome.marks, outcome.complete && !outcome.runs_were_cut && !inquiry.demands.cycles);
    if (inquiry.demands.cycles) std::erase_if(marked, [](const Diagnostic& note) { return note.code != "unfinished"; });
    const auto gap = std::ranges::find(marked, "unfinished", &Diagnostic::code);
    if (gap != marked.end() && outcome.complete) give_up(inquiry.numbers, gap->message);
    for (const std::size_t number : inquiry.numbers) {
      Check& check = result_.checks[number];
      if (check.verdict == Verdict::inconclusive && check.reason.empty()) conclude(goals_[number], outcome, check);
      if (check.verdict == Verdict::holds && outcome.coverage.empty()) look_for_vacuity(inquiry, outcome, number);
    }
    std::ranges::move(marked, std::back_inserter(result_.diagnostics));
  }

  void look_for_vacuity(const Inquiry& inquiry, const SearchOutcome& outcome, std::size_t number) {
    for (const Premise& premise : goals_[number].premises) {
      const auto probe = std::ranges::find(inquiry.premises, &premise);
      if (probe != inquiry.premises.end() &&
          is_found(outcome, inquiry.numbers.size() + (probe - inquiry.premises.begin())))
        continue;
      // A search along an automaton leaves out the states where the goal is already settled.
      if (inquiry.automaton && may_occur(premise.formula)) continue;
      result_.checks[number].is_vacuous = true;
      result_.diagnostics.push_back({Severity::warning, goals_[number].place,
                                     fmt::format("{} holds vacuously: its premise {} never occurs",
                                                 quoted_text(goals_[number].name), quoted_text(premise.text)),
                                     "vacuous"});
    }
  }

  bool may_occur(const Formula& formula) {
    const auto inquiry = prepare({{.form = Form::temporal, .formula = always(!formula)}});
    if (!inquiry) return true;
    const SearchOutcome outcome = attempt(*inquiry).outcome;
    return !outcome.complete || outcome.runs_were_cut || !outcome.findings.empty();
  }

  ModelSource& models_;
  std::span<const Goal> goals_;
  SearchOptions options_;
  const Budget& budget_;
  Statistics statistics_;
  Result result_;
};

}  // namespace

Result verify(ModelSource& models, std::span<const Goal> goals, const SearchOptions& options, const Budget& budget) {
  return Verification(models, goals, options, budget).run();
}

}  // namespace hanrei::engine

#include "engine/refinement/refinement.hpp"

#include <set>
#include <stdexcept>

#include "engine/large/shipping.hpp"
#include "engine/large/size_advice.hpp"
#include "engine/refinement/bisimulation.hpp"
#include "engine/refinement/counterexample.hpp"
#include "engine/refinement/divergence.hpp"
#include "engine/refinement/single_run.hpp"
#include "engine/refinement/twins.hpp"

namespace hanrei::engine {
namespace {

// Searches until both processes have room for all that it meets.
class RefinementSearch {
 public:
  RefinementSearch(const ProcessClaim& claim, const Refinement& refinement, SearchOptions options, const Budget& budget,
                   Result& result)
      : claim_(claim),
        result_(result),
        refinement_(refinement),
        options_(std::move(options)),
        budget_(budget),
        source_(refinement.form == Refinement::Form::deterministic ? refinement.implementation
                                                                   : refinement.specification),
        reading_(refinement.form == Refinement::Form::deterministic ? Specification::Reading::resolved
                                                                    : Specification::Reading::as_it_is) {
    options_.keep_going = false;
  }

  // Throws LimitReached.
  std::optional<Violation> run() {
    if (refinement_.form == Refinement::Form::deterministic && !claim_.only_run && !claim_.is_narrowed() &&
        !options_.hunt && is_plainly_deterministic())
      return std::nullopt;
    while (!attempt()) {
    }
    return std::move(violation_);
  }

  Statistics statistics;

 private:
  static void make_room(ProcessSource& source, const Process& process, const Obstacle& obstacle) {
    if (is_outgrowth(obstacle.fault)) {
      source.enlarge(obstacle.fault);
      return;
    }
    const auto [kind, message, place] =
        process.model->describe_fault({.label = obstacle.label, .fault = obstacle.fault});
    if (is_beyond_model(obstacle.fault)) throw Unanswerable{place.value_or(Place{}), message};
    throw InputError(place.value_or(Place{}), message);
  }

  static bool is_clean(const SearchOutcome& outcome) {
    return outcome.complete && !outcome.runs_were_cut && outcome.findings.empty();
  }

  static bool may_diverge(const Process& process) {
    return !process.is_divergence_free && std::ranges::count(process.may_recur, 0) < std::ssize(process.may_recur);
  }

  // Whatever else it finds is left to the search with a normal form, which can explain it.
  bool is_plainly_deterministic() {
    const std::shared_ptr<const Process> process = refinement_.implementation->process();
    const Goal safety;
    SearchOutcome outcome = search(Twins(*process), {&safety, 1}, nullptr, options_, budget_);
    statistics = outcome.statistics;
    if (is_clean(outcome) && may_diverge(*process)) {
      const DivergenceQuestion question(process->may_recur);
      outcome = search(Pairs(*process, nullptr, false, true), {&safety, 1}, &question, options_, budget_);
    }
    return is_clean(outcome);
  }

  void make_specification() {
    specified_ = source_->process();
    auto unfolding = std::make_unique<Unfolding>(specified_, budget_);
    std::unique_ptr<Transitions> transitions;
    try {
      if (reduces_)
        transitions = std::make_unique<Tabulated>(minimised(unfolding->whole(), Equivalence::branching, budget_));
    } catch (const Obstacle&) {
      reduces_ = may_reduce_ = false;  // the implementation may never lead there
    }
    if (!transitions) transitions = std::move(unfolding);
    specification_ = std::make_unique<Specification>(std::move(transitions), refinement_.observation, reading_,
                                                     may_reduce_ && !reduces_, budget_);
  }

  void overcome(const Specification::Trouble& troubles) {
    if (troubles.needs_sets) reading_ = Specification::Reading::determined;
    reduces_ |= troubles.needs_reduction;
    if (troubles.obstacle) make_room(*source_, *specified_, *troubles.obstacle);
    specification_.reset();
  }

  [[nodiscard]] SearchOutcome search_pairs(const Pairs& pairs, const NarrowedPairs* narrowed,
                                           const Process& process) const {
    try {
      if (claim_.only_run)
        return search_along(claim_.only_run(*process.model), pairs, process, refinement_.observation);
    } catch (const Obstacle& obstacle) {
      return {.obstacles = {{.cause = {0, Cause::Form::beyond_model, obstacle.label, obstacle.fault}}}};
    }
    const bool asks = refinement_.observation == Observation::failures_divergences && may_diverge(process);
    if (asks && options_.cluster != nullptr)
      warn_once(
          {Severity::warning, {}, "ranks cannot share a search for divergence, so each makes all of it", "not-shared"});
    const Goal safety;
    if (narrowed != nullptr) {
      const DivergenceQuestion question(process.may_recur,
                                        [&](StateView state) { return narrowed->has_passed(state); });
      return search(*narrowed, {&safety, 1}, asks ? &question : nullptr, options_, budget_);
    }
    const DivergenceQuestion question(process.may_recur);
    SearchOutcome outcome = search(pairs, {&safety, 1}, asks ? &question : nullptr, options_, budget_);
    process.is_divergence_free |= asks && !specification_ && is_clean(outcome);
    return outcome;
  }

  void warn_once(Diagnostic warning) const {
    if (std::ranges::count(result_.diagnostics, warning.code, &Diagnostic::code) == 0)
      result_.diagnostics.push_back(std::move(warning));
  }

  // False if the specification must be made again first. One that is endless, or has a fault, stays in this process.
  bool is_ready_to_travel() {
    constexpr unsigned most_troubles = 8;
    specification_->work_out_whole();
    if (specification_->is_whole()) return true;
    const auto troubles = std::exchange(specification_->troubles, {});
    const bool can_be_overcome =
        troubles.obstacle ? is_outgrowth(troubles.obstacle->fault) : troubles.needs_sets || troubles.needs_reduction;
    if (can_be_overcome && ++troubles_in_advance_ <= most_troubles) {
      overcome(troubles);
      return false;
    }
    warn_once(not_portable("a specification whose normal form is endless or very large"));
    options_.cluster = nullptr;
    options_.checkpoint = nullptr;
    return true;
  }

  // False if it must be made again.
  bool attempt() {
    const std::shared_ptr<const Process> process = refinement_.implementation->process();
    if (source_ && !specification_) make_specification();
    if (specification_ && specification_->start() == Specification::anything) return true;
    if (specification_ && specification_->start() == Specification::trouble) {
      overcome(specification_->troubles);
      return false;
    }
    if (specification_ && options_.moves_states() && !is_ready_to_travel()) return false;
    const Pairs pairs(*process, specification_.get(), has_own_word_,
                      refinement_.form != Refinement::Form::deadlock_free);
    const auto narrowed = claim_.is_narrowed()
                              ? std::make_unique<NarrowedPairs>(pairs, *process, *refinement_.implementation, claim_)
                              : nullptr;
    const SearchOutcome outcome = search_pairs(pairs, narrowed.get(), *process);
    statistics = outcome.statistics;
    if (!outcome.findings.empty()) {
      violation_ = counterexample(refinement_, *process, specification_.get(), pairs, narrowed.get(),
                                  outcome.findings.front(), budget_);
      return true;
    }
    std::vector<State> sample = outcome.sample;
    for (State& state : sample) state = pairs.implementation_of(state);
    explain_size(*process->model, sample, result_);
    if (outcome.limit) throw LimitReached(*outcome.limit);
    if (outcome.obstacles.empty() && !outcome.coverage.empty()) throw Unanswerable{{}, outcome.coverage};
    if (outcome.obstacles.empty()) {
      if (!is_clean(outcome)) throw std::logic_error("a search for a refinement ended early");
      if (narrowed && !narrowed->was_ever_passed())
        throw Unanswerable{{}, "no run meets the constraints, so nothing was checked"};
      return true;
    }
    std::set<FaultId> faults;
    for (const Finding& obstacle : outcome.obstacles) {
      const Cause& cause = obstacle.cause;
      if (!faults.insert(cause.fault).second) continue;
      has_own_word_ |= cause.fault == Pairs::needs_own_word;
      if (cause.fault == Pairs::troubled) overcome(specification_->troubles);
      if (cause.fault < Pairs::needs_own_word)
        make_room(*refinement_.implementation, *process, {cause.label, cause.fault});
    }
    return false;
  }

  const ProcessClaim& claim_;
  Result& result_;
  const Refinement& refinement_;
  SearchOptions options_;
  const Budget& budget_;
  std::shared_ptr<ProcessSource> source_;  // of the specification
  Specification::Reading reading_;
  std::shared_ptr<const Process> specified_;
  std::unique_ptr<Specification> specification_;
  bool has_own_word_ = false;
  bool may_reduce_ = true;
  bool reduces_ = false;
  unsigned troubles_in_advance_ = 0;
  std::optional<Violation> violation_;
};

std::optional<Violation> first_violation(const ProcessClaim& claim, const SearchOptions& options, const Budget& budget,
                                         Statistics& statistics, Result& result) {
  std::optional<Violation> violation;
  for (std::size_t i = 0; i < claim.parts.size() && !violation; ++i) {
    RefinementSearch search(claim, claim.parts[i], options, budget, result);
    try {
      violation = search.run();
    } catch (...) {
      statistics.add(search.statistics);
      throw;
    }
    statistics.add(search.statistics);
  }
  return violation;
}

}  // namespace

void check_claim(const ProcessClaim& claim, const SearchOptions& options, const Budget& budget, Check& check,
                 Statistics& statistics, Result& result) {
  const auto note = [&](const Diagnostic& fault) {
    const auto is_same = [&](const Diagnostic& old) {
      return old.place == fault.place && old.message == fault.message;
    };
    if (std::ranges::none_of(result.diagnostics, is_same)) result.diagnostics.push_back(fault);
  };
  try {
    std::optional<Violation> violation = first_violation(claim, options, budget, statistics, result);
    check.verdict = violation.has_value() == claim.is_negated ? Verdict::holds : Verdict::violated;
    if (claim.is_negated) {
      if (violation) check.witness = std::move(violation->trace);
      if (!violation)
        check.violations.push_back({Kind::assertion, "what is asserted not to hold does hold", check.place});
    } else if (violation) {
      check.violations.emplace_back(std::move(*violation)).place = check.place;
    }
  } catch (const InputError& error) {
    check.verdict = Verdict::error;
    std::ranges::for_each(error.faults(), note);
  } catch (const Unanswerable& limit) {
    check.reason = limit.reason;
    note({Severity::warning, limit.place, limit.reason, "unfinished"});
  } catch (const LimitReached&) {
    if (const auto suspect = claim.parts.front().implementation->suspect())
      note({Severity::warning, suspect->place, suspect->reason, "unfinished"});
    throw;
  } catch (const std::bad_alloc&) {
    throw LimitReached(Limit::memory);
  }
}

}  // namespace hanrei::engine

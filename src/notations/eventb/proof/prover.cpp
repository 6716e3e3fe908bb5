#include "notations/eventb/proof/prover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/worker_pool.hpp"
#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/proof/encoding.hpp"
#include "notations/eventb/proof/guessing.hpp"
#include "notations/eventb/proof/selection.hpp"
#include "notations/eventb/proof/solver_pool.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

// The tactics for one sequent, from the cheapest on. Each says whether it has settled it.
class Attempt {
 public:
  Attempt(const Sequent& sequent, const Effort& effort, SolverPool& solvers) : effort_(effort), solvers_(solvers) {
    for (const Formula& hypothesis : sequent.hypotheses)
      std::ranges::move(conjuncts(hypothesis), std::back_inserter(sequent_.hypotheses));
    sequent_.goal = sequent.goal;
    std::vector<Formula> goals = conjuncts(sequent.goal);
    std::erase_if(goals, [&](const Formula& goal) { return is_hypothesis(goal); });
    whole_.sequent = {sequent_.hypotheses, all_of(goals)};
    // No evaluation could confirm such an axiom, and no state bears on it.
    std::erase_if(sequent_.hypotheses, is_pure_mathematics);
    if (!speaks_of_size(sequent.goal)) return;
    whole_.sequent.goal = unfolded_goal(whole_.sequent);
    if (effort.assumes_defined) assume_defined(speaks_of_size);
  }

  Outcome run() {
    const bool is_settled = (!effort_.is_retry && try_briefly()) || (effort_.time > brief_time && try_at_length());
    if (is_settled) return outcome_;
    return {Status::open, why_open()};
  }

  bool try_once() { return prove(whole_, Tactic::incremental, Selection::all, Seconds(0.1)); }

 private:
  struct Goal {
    Sequent sequent;
    std::array<std::string, 4> scripts;  // by selection
    bool has_model = false;              // of the whole encoding, so that no solver will find a proof
  };

  bool try_briefly() {
    using enum Tactic;
    using enum Selection;
    const Seconds time = std::min(effort_.time, brief_time);
    const Seconds glance(0.005);
    if (is_plain() || (effort_.is_doubtful && search(glance)) || prove(whole_, incremental, nearest, time / 5) ||
        prove(whole_, incremental, plain, time / 5) || prove(whole_, incremental, near, time / 5))
      return true;
    return (!effort_.is_doubtful && search(glance)) || prove(whole_, matching, near, time / 2) ||
           prove(whole_, incremental, all, time / 2) || guess(2, time / 2) || prove_parts(time) || search(time / 5) ||
           guess(4, time) || guess(9, time) || guess(3, time, false) || try_infinite_sets(time / 5);
  }

  bool try_at_length() {
    const Seconds time = effort_.time;
    if (effort_.assumes_defined) {
      assume_defined([&](const Formula& formula) { return formula == sequent_.goal; });
      if (prove_somehow(whole_, brief_time / 2)) return true;
    }
    if (prove_parts(time / 2) || search(time / 5) || guess(3, time / 2) || guess(7, time / 2)) return true;
    if (!effort_.assumes_defined) return false;
    assume_defined([](const Formula&) { return true; });
    return prove(whole_, Tactic::saturating, Selection::near, time / 2);
  }

  [[nodiscard]] bool is_hypothesis(const Formula& predicate) const {
    return std::ranges::any_of(sequent_.hypotheses,
                               [&](const Formula& hypothesis) { return same(hypothesis, predicate); });
  }

  void assume_defined(const std::function<bool(const Formula&)>& is_wanted) {
    std::vector<Formula> formulas = sequent_.hypotheses;
    formulas.push_back(sequent_.goal);
    whole_ = {whole_.sequent};
    std::vector<Formula>& known = whole_.sequent.hypotheses;
    for (const Formula& formula : formulas) {
      if (!is_wanted(formula)) continue;
      for (const Formula& condition : conjuncts(well_definedness(formula))) {
        if (std::ranges::none_of(known, [&](const Formula& other) { return same(other, condition); }))
          known.push_back(condition);
      }
    }
  }

  bool is_plain() {
    outcome_ = {Status::proved, "rewriting"};
    return Encoding(sequent_.hypotheses).predicate(whole_.sequent.goal) == "true";
  }

  const std::string& script(Goal& goal, Selection selection) const {
    std::string& text = goal.scripts.at(static_cast<std::size_t>(selection));
    if (!text.empty()) return text;
    const std::vector<Formula> hypotheses = selected_hypotheses(goal.sequent, selection);
    Encoding encoding(sequent_.hypotheses, selection >= Selection::near);
    encoding.assume(negated(goal.sequent.goal));
    for (const Formula& hypothesis : hypotheses) encoding.assume(hypothesis);
    encoding.relate_sizes(hypotheses);
    encoding.offer_sets(goal.sequent.goal);
    for (const Formula& hypothesis : hypotheses) encoding.offer_sets(hypothesis);
    text = encoding.script();
    return text;
  }

  bool prove(Goal& goal, Tactic tactic, Selection selection, Seconds time) {
    if (goal.has_model) return false;
    const SolverKind kind = solver_for(tactic);
    const std::string& text = script(goal, selection);
    const auto answer = solvers_.check(tactic, text, time);
    if (!answer) return false;
    has_asked_ = true;
    has_timed_out_ |= answer->reply == Solver::Reply::out_of_time;
    if (answer->reply == Solver::Reply::failed)
      complaint_ = fmt::format("{} failed: {}", name_of(kind), quoted_text(answer->complaint));
    goal.has_model = answer->reply == Solver::Reply::satisfiable && selection == Selection::all;
    outcome_ = {Status::proved, std::string(name_of(kind))};
    return answer->reply == Solver::Reply::unsatisfiable;
  }

  bool prove_somehow(Goal& goal, Seconds time) {
    using enum Tactic;
    using enum Selection;
    const Seconds short_time = std::min(time, brief_time) / 2;
    if (prove(goal, incremental, nearest, short_time) || prove(goal, matching, nearest, short_time) ||
        prove(goal, incremental, plain, short_time) || prove(goal, matching, plain, short_time) ||
        prove(goal, matching, near, short_time) || prove(goal, incremental, all, time / 2) ||
        prove(goal, saturating, near, time))
      return true;
    return time > brief_time &&
           (prove(goal, saturating, nearest, time / 2) || prove(goal, saturating, plain, time / 2) ||
            prove(goal, preprocessing, near, time / 2) || prove(goal, saturating, all, time));
  }

  bool prove_parts(Seconds time) {
    constexpr std::size_t most_parts = 64;
    if (whole_.has_model) return false;
    const std::vector<Formula> parts = parts_of_goal(whole_.sequent);
    if (parts.size() < 2 || parts.size() > most_parts) return prove_somehow(whole_, time);
    return std::ranges::all_of(parts, [&](const Formula& part) {
      Goal goal{{whole_.sequent.hypotheses, part}};
      return prove_somehow(goal, time);
    });
  }

  bool search(Seconds time, const Guess& guess = {}) {
    if (!effort_.refutes) return false;
    std::optional<CounterState> state = find_counter_state(sequent_, guess, time);
    outcome_ = {Status::refuted, guess.sizes.empty() && guess.values.empty() ? "search" : "z3", std::move(state)};
    return outcome_.counter_state.has_value();
  }

  bool guess(std::size_t scope, Seconds time, bool confines_numbers = true) {
    if (!effort_.refutes || time <= wasted_on_guess_) return false;
    std::optional<Guess> found;
    const auto start = std::chrono::steady_clock::now();
    try {
      solvers_.use(SolverKind::z3, [&](Solver& solver) {
        found = guess_counter_state(sequent_, solver, scope, confines_numbers, time);
      });
    } catch (const EncodingTooLarge&) {
      return false;
    }
    if (!found && std::chrono::steady_clock::now() - start >= time) wasted_on_guess_ = time;
    return found && search(time / 2, *found);
  }

  // No search in a small scope meets an infinite set.
  bool try_infinite_sets(Seconds time) {
    const auto refutes = [&](const Symbol& symbol) {
      const auto as = [&](Op set) { return search(time, {{}, {{symbol.name, make(set)}}}); };
      return symbol.type == Type::set_of(Type::integer()) &&
             (as(Op::naturals) || as(Op::naturals1) || as(Op::integers));
    };
    return speaks_of_size(sequent_.goal) && std::ranges::any_of(free_identifiers(sequent_.goal), refutes);
  }

  [[nodiscard]] std::string why_open() const {
    if (!has_asked_) return "neither cvc5 nor z3 is installed";
    if (!complaint_.empty()) return complaint_;
    const std::string reason = whole_.has_model ? "no proof, and no counter-state that could be confirmed"
                               : has_timed_out_ ? "the solvers ran out of time"
                                                : "the solvers gave up";
    bool needs_finiteness = false;
    for_each_node(whole_.sequent.goal, [&](const Formula& part) { needs_finiteness |= part->op == Op::finite; });
    return reason + (needs_finiteness ? "; a set may be infinite unless an axiom or invariant says finite(...)" : "");
  }

  Sequent sequent_;
  Goal whole_;  // without what is among the hypotheses
  const Effort& effort_;
  SolverPool& solvers_;
  Outcome outcome_;  // what the last tactic would give
  std::string complaint_;
  Seconds wasted_on_guess_{};  // a larger scope would take no less
  bool has_asked_ = false;
  bool has_timed_out_ = false;
};

}  // namespace

Prover::Prover(const Budget& budget, unsigned threads)
    : budget_(budget), threads_(std::max(threads, 1U)), solvers_(std::make_unique<SolverPool>(budget)) {}

Prover::~Prover() = default;

Outcome Prover::decide(const Sequent& sequent, const Effort& effort) {
  try {
    budget_.check();
    return Attempt(sequent, effort, *solvers_).run();
  } catch (const EncodingTooLarge&) {
    return {Status::open, "it is too large for the solvers"};
  } catch (const LimitReached&) {
    return {Status::open, "the run was stopped first"};
  }
}

std::vector<Outcome> Prover::decide_all(std::span<const Sequent> sequents, const Effort& effort) {
  std::vector<Outcome> outcomes(sequents.size());
  in_parallel(sequents.size(), [&](std::size_t i) { outcomes[i] = decide(sequents[i], effort); });
  return outcomes;
}

void Prover::in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const {
  engine::WorkerPool pool(std::clamp<std::size_t>(count, 1, threads_));
  pool.for_each(count > 1, count, [&](unsigned, std::size_t i) { work(i); });
}

bool Prover::is_quickly_proved(const Sequent& sequent) {
  const Effort effort;
  try {
    return Attempt(sequent, effort, *solvers_).try_once();
  } catch (const EncodingTooLarge&) {
    return false;
  } catch (const LimitReached&) {
    return false;
  }
}

std::optional<Limit> Prover::limit() const {
  try {
    budget_.check();
    return std::nullopt;
  } catch (const LimitReached& reached) {
    return reached.limit();
  }
}

std::vector<std::string> Prover::missing_solvers() const { return solvers_->missing(); }

}  // namespace hanrei::eventb

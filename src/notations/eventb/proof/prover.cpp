#include "notations/eventb/proof/prover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_set>

#include "engine/worker_pool.hpp"
#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/proof/encoding.hpp"
#include "notations/eventb/proof/guessing.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

bool speaks_of_size(const Formula& formula) {
  const Op op = formula->op;
  return op == Op::cardinality || op == Op::finite || op == Op::minimum || op == Op::maximum ||
         std::ranges::any_of(formula->operands, speaks_of_size);
}

// The hypotheses that share an identifier with the goal, and those about nothing but what these mention.
std::vector<Formula> near_hypotheses(const Sequent& sequent) {
  std::set<std::string> in_goal;
  for (const Symbol& symbol : free_identifiers(sequent.goal)) in_goal.insert(symbol.name);
  const bool needs_sizes = speaks_of_size(sequent.goal);
  std::set<std::string> reached = in_goal;
  std::vector<std::vector<Symbol>> mentioned(sequent.hypotheses.size());
  std::ranges::transform(sequent.hypotheses, mentioned.begin(), free_identifiers);
  for (const std::vector<Symbol>& symbols : mentioned) {
    if (std::ranges::none_of(symbols, [&](const Symbol& symbol) { return in_goal.contains(symbol.name); })) continue;
    for (const Symbol& symbol : symbols) reached.insert(symbol.name);
  }
  std::vector<Formula> near;
  const auto is_reached = [&](const Symbol& symbol) { return reached.contains(symbol.name); };
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const Formula& hypothesis = sequent.hypotheses[i];
    const bool is_near = hypothesis->op == Op::partition ? std::ranges::any_of(mentioned[i], is_reached)
                                                         : std::ranges::all_of(mentioned[i], is_reached);
    if (is_near && (needs_sizes || !speaks_of_size(hypothesis))) near.push_back(hypothesis);
  }
  return near;
}

}  // namespace

// The idle solver processes, and the scripts that are known to be unsatisfiable.
class Prover::Solvers {
 public:
  explicit Solvers(const Budget& budget) : budget_(budget) {}

  // False if it is not installed.
  bool use(SolverKind kind, const std::function<void(Solver&)>& work) {
    Pool& pool = pools_.at(static_cast<std::size_t>(kind));
    std::unique_lock lock(mutex_);
    if (pool.idle.empty()) {
      const auto program = pool.is_missing ? std::nullopt : find_program(name_of(kind));
      pool.is_missing = !program;
      if (!program) return false;
      pool.idle.push_back(std::make_unique<Solver>(kind, *program, budget_));
    }
    std::unique_ptr<Solver> solver = std::move(pool.idle.back());
    pool.idle.pop_back();
    lock.unlock();
    work(*solver);
    lock.lock();
    pool.idle.push_back(std::move(solver));
    return true;
  }

  std::vector<std::string> missing() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    for (const SolverKind kind : {SolverKind::cvc5, SolverKind::z3}) {
      if (pools_.at(static_cast<std::size_t>(kind)).is_missing) names.emplace_back(name_of(kind));
    }
    return names;
  }

  bool has_refuted(SolverKind kind, const std::string& script) {
    const std::scoped_lock lock(mutex_);
    return pools_.at(static_cast<std::size_t>(kind)).unsatisfiable.contains(script);
  }

  void remember(SolverKind kind, const std::string& script) {
    const std::scoped_lock lock(mutex_);
    remembered_ += script.size();
    if (remembered_ < 64 * mebibyte) pools_.at(static_cast<std::size_t>(kind)).unsatisfiable.insert(script);
  }

 private:
  struct Pool {
    std::vector<std::unique_ptr<Solver>> idle;
    std::unordered_set<std::string> unsatisfiable;
    bool is_missing = false;
  };

  const Budget& budget_;
  std::mutex mutex_;
  std::array<Pool, 2> pools_;
  std::uint64_t remembered_ = 0;
};

// The tactics for one sequent, from the cheapest on. Each says whether it has settled it.
class Prover::Attempt {
 public:
  Attempt(const Sequent& sequent, const Effort& effort, Solvers& solvers) : effort_(effort), solvers_(solvers) {
    for (const Formula& hypothesis : sequent.hypotheses)
      std::ranges::move(conjuncts(hypothesis), std::back_inserter(sequent_.hypotheses));
    goal_ = sequent_.goal = sequent.goal;
  }

  Outcome run() {
    if (!(!effort_.is_retry && try_briefly()) && !(effort_.time > brief_time && try_at_length()))
      outcome_.by = why_open();
    return outcome_;
  }

  bool try_once() { return prove(SolverKind::z3, Selection::all, Seconds(0.1)); }

 private:
  enum class Selection : std::uint8_t { near, all };

  bool try_briefly() {
    using enum SolverKind;
    const Seconds time = std::min(effort_.time, brief_time);
    const Seconds glance(0.005);
    return is_plain() || (effort_.is_doubtful && search(glance)) || prove(cvc5, Selection::near, time) ||
           (!effort_.is_doubtful && search(glance)) || prove(z3, Selection::all, time) || guess(2, time) ||
           prove(cvc5, Selection::all, time, true) || search(time / 5) || guess(4, time) || guess(9, time) ||
           guess(3, time, false);
  }

  bool try_at_length() {
    using enum SolverKind;
    const Seconds time = effort_.time;
    return prove(z3, Selection::near, time / 2) || prove(cvc5, Selection::near, time / 2, true) ||
           prove(z3, Selection::all, time / 2) || prove(cvc5, Selection::all, time / 2, true) || search(time / 5) ||
           guess(3, time / 2);
  }

  bool proved(std::string_view by) {
    outcome_ = {Status::proved, std::string(by)};
    return true;
  }

  bool is_plain() {
    std::vector<Formula> goals = conjuncts(sequent_.goal);
    std::erase_if(goals, [&](const Formula& goal) {
      return std::ranges::any_of(sequent_.hypotheses,
                                 [&](const Formula& hypothesis) { return same(hypothesis, goal); });
    });
    goal_ = all_of(goals);
    return Encoding(sequent_.hypotheses).predicate(goal_) == "true" && proved("rewriting");
  }

  const std::string& script(Selection selection) {
    std::string& text = scripts_.at(static_cast<std::size_t>(selection));
    if (!text.empty()) return text;
    const std::vector<Formula> hypotheses =
        selection == Selection::all ? sequent_.hypotheses : near_hypotheses({sequent_.hypotheses, goal_});
    Encoding encoding(sequent_.hypotheses);
    encoding.assume(negated(goal_));
    for (const Formula& hypothesis : hypotheses) encoding.assume(hypothesis);
    encoding.relate_sizes(hypotheses);
    encoding.offer_sets(goal_);
    for (const Formula& hypothesis : hypotheses) encoding.offer_sets(hypothesis);
    return text = encoding.script();
  }

  bool prove(SolverKind kind, Selection selection, Seconds time, bool tries_all_terms = false) {
    if (has_model_) return false;
    const std::string& text = script(selection);
    if (solvers_.has_refuted(kind, text)) return proved(name_of(kind));
    Solver::Reply reply = Solver::Reply::unknown;
    has_asked_ |= solvers_.use(kind, [&](Solver& solver) {
      reply = solver.check(
          kind == SolverKind::cvc5 ? fmt::format("(set-option :full-saturate-quant {})\n", tries_all_terms) : "", text,
          time);
      if (reply == Solver::Reply::failed)
        complaint_ = fmt::format("{} failed: {}", name_of(kind), quoted_text(solver.complaint()));
    });
    has_timed_out_ |= reply == Solver::Reply::out_of_time;
    has_model_ = reply == Solver::Reply::satisfiable && text == script(Selection::all);
    if (reply != Solver::Reply::unsatisfiable) return false;
    solvers_.remember(kind, text);
    return proved(name_of(kind));
  }

  bool search(Seconds time, const Guess& guess = {}) {
    if (!effort_.refutes) return false;
    std::optional<CounterState> state = find_counter_state(sequent_, guess, time);
    if (!state) return false;
    outcome_ = {Status::refuted, guess.values.empty() ? "search" : "z3", std::move(state)};
    return true;
  }

  bool guess(std::size_t scope, Seconds time, bool confines_numbers = true) {
    if (!effort_.refutes) return false;
    std::optional<Guess> found;
    try {
      solvers_.use(SolverKind::z3, [&](Solver& solver) {
        found = guess_counter_state(sequent_, solver, scope, confines_numbers, time);
      });
    } catch (const EncodingTooLarge&) {
      return false;
    }
    return found && search(time / 2, *found);
  }

  [[nodiscard]] std::string why_open() const {
    if (!has_asked_) return "neither cvc5 nor z3 is installed";
    if (has_model_) return "no proof, and no counter-state that could be confirmed";
    if (!complaint_.empty()) return complaint_;
    return has_timed_out_ ? "the solvers ran out of time" : "the solvers gave up";
  }

  Sequent sequent_;
  Formula goal_;  // without what is among the hypotheses
  const Effort& effort_;
  Solvers& solvers_;
  std::array<std::string, 2> scripts_;
  Outcome outcome_;
  std::string complaint_;
  bool has_asked_ = false;
  bool has_model_ = false;  // of the whole encoding, so no solver will find a proof
  bool has_timed_out_ = false;
};

Prover::Prover(const Budget& budget, unsigned threads)
    : budget_(budget), threads_(std::max(threads, 1U)), solvers_(std::make_unique<Solvers>(budget)) {}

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

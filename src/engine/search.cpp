#include "engine/search.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "engine/levels.hpp"
#include "engine/search_worker.hpp"
#include "engine/share_queue.hpp"
#include "engine/way_back.hpp"

namespace hanrei::engine {
namespace {

// After a violation, a search this small goes on, because answering the other goals costs next to nothing.
constexpr std::uint64_t states_worth_finishing = 100'000;

class Search {
 public:
  Search(const Model& model, std::span<const Goal> goals, const SearchOptions& options, const Budget& budget)
      : model_(model),
        options_(options),
        budget_(budget),
        compilation_(model, options.compile, budget),
        pool_(options.threads),
        store_(model.state_bits(), model.state_words(), options.threads, budget),
        levels_(model.state_words()),
        queue_(options.threads) {
    agenda_.goals = goals;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (goals[i].form == Goal::Form::safety) {
        agenda_.failure_goal = agenda_.deadlock_goal = i;
      } else if (goals[i].form != Goal::Form::unsupported) {
        agenda_.predicate_goals.push_back(i);
      }
    }
    while (workers_.size() < options.threads) workers_.emplace_back(model, store_, agenda_, budget);
  }

  SearchOutcome run() {
    within_limits([&] { explore(); });
    collect_sightings();
    for (const SearchWorker& worker : workers_) {
      outcome_.steps_failed |= worker.steps_failed;
      const auto marks = worker.explorer->marks();
      outcome_.marks.resize(marks.size());
      std::ranges::transform(marks, outcome_.marks, outcome_.marks.begin(), std::bit_or<std::uint8_t>{});
    }
    store_.drop_table();
    within_limits([&] { trace_findings(); });
    count();
    outcome_.statistics.compiled = compilation_.compiled();
    return std::move(outcome_);
  }

 private:
  template <typename Work>
  void within_limits(const Work& work) {
    try {
      work();
    } catch (const LimitReached& reached) {
      outcome_.limit = reached.limit();
    } catch (const std::bad_alloc&) {
      outcome_.limit = Limit::memory;
    }
  }

  void explore() {
    for (const State& state : model_.initial_states()) {
      while (!workers_.front().inserter.insert(state).empty()) store_.grow(pool_);
    }
    while (open_level()) {
      if (agenda_.empty()) return;
      if (violated_ && !options_.keep_going && outcome_.statistics.states > states_worth_finishing) return;
      expand_level();
      collect_sightings();
    }
    outcome_.complete = true;
  }

  bool open_level() {
    shares_.clear();
    for (SearchWorker& worker : workers_) worker.inserter.hand_over(shares_);
    if (shares_.empty()) return false;
    levels_.add(shares_);
    count();
    return true;
  }

  // Threads stop in the middle of a level when the table must grow, or when one can rejoin after compiling.
  void expand_level() {
    const bool together = levels_.divide(levels_.size() - 1, shares_);
    queue_.reset(shares_.size(), together ? pool_.size() : 1);
    do {
      if (store_.crowded()) store_.grow(pool_);
      regroup_ = false;
      pool_.run(together, [this](unsigned number) { work(number); });
    } while (!queue_.empty() || std::ranges::any_of(workers_, &SearchWorker::busy));
  }

  void work(unsigned number) {
    SearchWorker& worker = workers_[number];
    const bool lends_its_core = number > 0 && number + 1 == pool_.size();
    while (!pool_.failing()) {
      if (!worker.busy()) {
        if (regroup_.load(std::memory_order_relaxed)) return;
        if (lends_its_core && compilation_.running()) {
          core_lent_ = true;
          return;
        }
        const auto share = queue_.take(number);
        if (!share) return;
        worker.take(shares_[*share]);
      }
      budget_.check();
      if (number == 0) supervise();
      if (!worker.advance()) return;
    }
  }

  void supervise() {
    compilation_.start_if_due(pool_.size());
    if (core_lent_.load(std::memory_order_relaxed) && !compilation_.running()) {
      core_lent_ = false;
      regroup_ = true;
    }
    if (options_.progress) {
      Statistics now = outcome_.statistics;
      now.states = std::max(now.states, store_.approximate_size());
      now.time = budget_.elapsed();
      options_.progress(now);
    }
  }

  void collect_sightings() {
    Sightings sightings;
    for (SearchWorker& worker : workers_) sightings.absorb(worker.sightings);
    for (const auto& [cause, state] : sightings.all()) {
      if (cause.form == Cause::Form::failed_step ? !agenda_.failure_goal : !is_open(cause.goal)) continue;
      if (!causes_.insert(cause).second) continue;
      found_.push_back(cause);
      destinations_.push_back({state, levels_.size() - 1});
      violated_ |= cause.form != Cause::Form::satisfied;
      close(cause);
    }
  }

  [[nodiscard]] bool is_open(std::size_t goal) const {
    return agenda_.deadlock_goal == goal || std::ranges::count(agenda_.predicate_goals, goal) > 0;
  }

  void close(const Cause& cause) {
    if (agenda_.goals[cause.goal].form != Goal::Form::safety) {
      std::erase(agenda_.predicate_goals, cause.goal);
    } else if (!options_.keep_going) {
      agenda_.failure_goal = agenda_.deadlock_goal = std::nullopt;
    } else if (cause.form == Cause::Form::deadlock) {
      agenda_.deadlock_goal.reset();
    }
  }

  void trace_findings() {
    // Should a limit strike here, what was found is lost, and the search must not pass for one that found nothing.
    const bool complete = std::exchange(outcome_.complete, false);
    auto paths = find_paths(model_, levels_, destinations_, pool_, budget_);
    for (std::size_t i = 0; i < found_.size(); ++i) outcome_.findings.push_back({found_[i], std::move(paths[i])});
    outcome_.complete = complete;
  }

  void count() {
    Statistics& statistics = outcome_.statistics;
    statistics.states = statistics.transitions = 0;
    for (const SearchWorker& worker : workers_) {
      statistics.states += worker.inserter.added();
      statistics.transitions += worker.transitions;
    }
    statistics.depth = std::max<std::size_t>(levels_.size(), 1) - 1;
  }

  const Model& model_;
  const SearchOptions& options_;
  const Budget& budget_;
  Compilation compilation_;
  WorkerPool pool_;
  StateStore store_;
  Levels levels_;
  ShareQueue queue_;
  Agenda agenda_;
  std::deque<SearchWorker> workers_;
  std::vector<StateView> shares_;
  std::atomic<bool> regroup_ = false;
  std::atomic<bool> core_lent_ = false;
  std::set<Cause> causes_;
  std::vector<Cause> found_;
  std::vector<Destination> destinations_;
  bool violated_ = false;
  SearchOutcome outcome_;
};

}  // namespace

SearchOutcome search(const Model& model, std::span<const Goal> goals, const SearchOptions& options,
                     const Budget& budget) {
  return Search(model, goals, options, budget).run();
}

}  // namespace hanrei::engine

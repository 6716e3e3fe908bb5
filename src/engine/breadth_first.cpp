#include "engine/breadth_first.hpp"

namespace hanrei::engine {
namespace {

// The way to a later state is found by searching again.
constexpr std::uint64_t states_always_kept = std::uint64_t{1} << 20U;
// Looking for ample sets is given up if, after this many states, fewer than one in so many had one.
constexpr std::uint64_t states_to_judge_reduction = std::uint64_t{1} << 18U;
constexpr std::uint64_t rarest_paying_reduction = 200;

}  // namespace

BreadthFirst::BreadthFirst(Workshop& workshop, const Agenda& agenda, const Budget& budget, Options options)
    : workshop_(workshop),
      budget_(budget),
      options_(std::move(options)),
      store_(workshop.pool.size(), budget),
      queue_(workshop.pool.size()) {
  while (workers_.size() < workshop.pool.size()) workers_.emplace_back(workshop, workers_.size(), store_, agenda);
  for (const State& state : workshop.space.initial_states()) {
    const Key key = workshop.expanders.front().packer.pack(state);
    while (!workers_.front().inserter.insert({&key, 1}).empty()) store_.grow(workshop.pool);
  }
}

bool BreadthFirst::open_level() {
  collect_new_states();
  if (next_level_.empty()) return false;
  levels_.add(next_level_);
  next_level_.clear();
  if (forgets_after_) {
    for (SearchWorker& worker : workers_) worker.inserter.log.recycle();
  } else if (!options_.keeps_all_levels && statistics().states > states_always_kept) {
    forgets_after_ = levels_.size() - 1;
    for (SearchWorker& worker : workers_) worker.inserter.log.preserve();
  }
  return true;
}

void BreadthFirst::collect_new_states() {
  for (SearchWorker& worker : workers_) worker.inserter.log.hand_over(next_level_);
}

void BreadthFirst::expand_level() {
  std::uint64_t reduced = 0;
  for (const SearchWorker& worker : workers_) reduced += worker.reduced_states;
  if (!options_.keeps_cycles && expanded_ > states_to_judge_reduction && reduced * rarest_paying_reduction < expanded_)
    reduces_ = false;
  expanded_ = statistics().states;
  expand(levels_[levels_.size() - 1], reduces_);
  settle_doubts();
}

void BreadthFirst::settle_doubts() {
  std::vector<std::vector<Doubt>*> lists;
  for (SearchWorker& worker : workers_) {
    if (!worker.doubts.empty()) lists.push_back(&worker.doubts);
  }
  if (lists.empty()) return;
  collect_new_states();
  const std::vector<Key> sources = unsettled(lists, next_level_, workshop_.pool);
  expand({{Keys(sources)}}, false);
}

// Threads stop in the middle of a level when the table must grow, or when one can rejoin after lending its core.
void BreadthFirst::expand(std::span<const Keys> runs, bool ample) {
  WorkerPool& pool = workshop_.pool;
  const bool together = divide(runs, shares_);
  queue_.reset(shares_.size(), together ? pool.size() : 1);
  do {
    if (store_.crowded()) store_.grow(pool);
    regroup_ = false;
    pool.run(together, [this, ample](unsigned number) { work(number, ample); });
  } while (!queue_.empty() || std::ranges::any_of(workers_, &SearchWorker::busy));
}

void BreadthFirst::work(unsigned number, bool ample) {
  SearchWorker& worker = workers_[number];
  const bool can_lend_core = number > 0 && number + 1 == workshop_.pool.size();
  while (!workshop_.pool.failing()) {
    if (!worker.busy()) {
      if (regroup_.load(std::memory_order_relaxed)) return;
      if (can_lend_core && wants_core_.load(std::memory_order_relaxed)) return;
      const auto share = queue_.take(number);
      if (!share) return;
      worker.take(shares_[*share]);
    }
    budget_.check();
    if (number == 0 && options_.supervise) {
      if (const bool wants = options_.supervise(); wants != wants_core_.load(std::memory_order_relaxed)) {
        wants_core_ = wants;
        regroup_ = !wants;
      }
    }
    if (!worker.advance(ample)) return;
  }
}

Statistics BreadthFirst::statistics() const {
  Statistics statistics{.depth = std::max<std::size_t>(levels_.size(), 1) - 1};
  for (const SearchWorker& worker : workers_) {
    statistics.states += worker.inserter.added();
    statistics.transitions += worker.transitions;
  }
  return statistics;
}

}  // namespace hanrei::engine

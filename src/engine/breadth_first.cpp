#include "engine/breadth_first.hpp"

#include <utility>

#include "engine/large/shared_findings.hpp"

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
      agenda_(agenda),
      budget_(budget),
      options_(std::move(options)),
      store_(workshop.pool.size(), budget),
      queue_(workshop.pool.size()) {
  while (workers_.size() < workshop.pool.size()) {
    SearchWorker& worker = workers_.emplace_back(workshop, workers_.size(), store_, agenda);
    if (options_.cluster != nullptr)
      worker.router = std::make_unique<Router>(workshop, *options_.cluster, closed_ranks_);
  }
  for (const State& state : workshop.space.initial_states()) {
    if (options_.cluster != nullptr && !workers_.front().router->owns(state)) continue;
    const Key key = workshop.expanders.front().packer.pack(state);
    while (!workers_.front().inserter.insert({&key, 1}).empty()) store_.grow(workshop.pool);
  }
}

bool BreadthFirst::open_level() {
  collect_new_states();
  Counts now = own_counts();
  if (options_.cluster != nullptr) {
    const auto all = options_.cluster->gather({now.states, now.transitions, now.reduced_states}, budget_);
    now = {};
    for (const std::vector<Word>& one : all)
      now = {now.states + one[0], now.transitions + one[1], now.reduced_states + one[2]};
  }
  if (std::exchange(counts_, now).states == now.states) return false;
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
  if (!options_.keeps_cycles && expanded_ > states_to_judge_reduction &&
      counts_.reduced_states * rarest_paying_reduction < expanded_)
    reduces_ = false;
  expanded_ = counts_.states;
  if (options_.journal != nullptr && options_.journal->has_more()) {
    restore_level();
    return;
  }
  const Counts before = own_counts();
  expand(levels_[levels_.size() - 1], reduces_);
  settle_doubts();
  if (options_.journal != nullptr) record_level(before);
}

Sightings BreadthFirst::take_sightings() {
  for (SearchWorker& worker : workers_) sightings_.absorb(worker.examiner.sightings);
  return std::exchange(sightings_, {});
}

void BreadthFirst::record_level(const Counts& before) {
  collect_new_states();
  sightings_ = take_sightings();
  const Counts after = own_counts();
  Journal::Tally tally{after.transitions - before.transitions, after.reduced_states - before.reduced_states};
  for (const auto& [cause, state] : sightings_.all()) tally.sighted.push_back(state);
  options_.journal->write(next_level_, tally);
  if (options_.journal->is_commit_due()) options_.journal->commit(marks());
}

void BreadthFirst::restore_level() {
  const Journal::Tally tally = options_.journal->read([&](std::span<const Keys> batches) {
    for (std::size_t i = 0; i < batches.size(); ++i) workers_[i].take_to_store(batches[i]);
    do {
      if (store_.crowded()) store_.grow(workshop_.pool);
      workshop_.pool.for_each(batches.size() > 1, batches.size(), [&](unsigned /*worker*/, std::size_t number) {
        if (workers_[number].busy()) workers_[number].advance(false);
      });
    } while (std::ranges::any_of(workers_, &SearchWorker::busy));
  });
  workers_.front().transitions += tally.transitions;
  workers_.front().reduced_states += tally.reduced_states;
  for (const auto& [cause, state] : examine_again(workshop_.space, agenda_, tally.sighted, budget_))
    sightings_.record(cause, state);
}

void BreadthFirst::settle_doubts() {
  std::vector<std::vector<Doubt>*> lists;
  for (SearchWorker& worker : workers_) {
    if (!worker.doubts.empty()) lists.push_back(&worker.doubts);
  }
  bool any = !lists.empty();
  // This also keeps the parcels of one pass from being taken for the last one's.
  if (options_.cluster != nullptr && reduces_)
    any = std::ranges::any_of(options_.cluster->gather({lists.size()}, budget_),
                              [](const auto& one) { return one[0] > 0; });
  if (!any) return;
  collect_new_states();
  const std::vector<Key> sources = unsettled(lists, next_level_, workshop_.pool);
  expand({{Keys(sources)}}, false);
}

// A pass in which the model held back a step is made again. What it stored was right, but is not all.
void BreadthFirst::expand(std::span<const Keys> runs, bool ample) {
  if (options_.lessons != nullptr) options_.lessons->forget_held_steps();
  const Counts before = own_counts();
  for (pass_over(runs, ample); options_.lessons != nullptr && options_.lessons->learn(); pass_over(runs, ample)) {
    for (SearchWorker& worker : workers_) {
      worker.transitions = worker.reduced_states = 0;
      worker.doubts.clear();
    }
    workers_.front().transitions = before.transitions;
    workers_.front().reduced_states = before.reduced_states;
  }
}

void BreadthFirst::pass_over(std::span<const Keys> runs, bool ample) {
  const bool together = divide(runs, shares_);
  queue_.reset(shares_.size(), together ? workshop_.pool.size() : 1);
  closed_ranks_ = 0;
  work_until_done(together, ample);
  if (options_.cluster == nullptr) return;
  for (SearchWorker& worker : workers_) worker.router->flush();
  workers_.front().router->close();
  awaits_ranks_ = true;
  work_until_done(together, ample);
  awaits_ranks_ = false;
}

// Threads stop in the middle of a level when the table must grow, or when one can rejoin after lending its core.
void BreadthFirst::work_until_done(bool together, bool ample) {
  WorkerPool& pool = workshop_.pool;
  do {
    if (store_.crowded()) store_.grow(pool);
    regroup_ = false;
    pool.run(together, [this, ample](unsigned number) { work(number, ample); });
  } while (!queue_.empty() || std::ranges::any_of(workers_, &SearchWorker::busy) ||
           (awaits_ranks_ && closed_ranks_ < options_.cluster->size()));
}

// False if there will be no more. What other ranks have sent comes first, so that they need not wait.
bool BreadthFirst::find_work(unsigned number, unsigned& idle_turns) {
  SearchWorker& worker = workers_[number];
  if (worker.router) {
    if (store_.crowded()) return false;
    if (const auto arrived = worker.router->receive(worker.doubts)) {
      worker.take_to_store(*arrived);
      idle_turns = 0;
      return true;
    }
    if (awaits_ranks_ ? closed_ranks_ < options_.cluster->size() : options_.cluster->is_congested()) {
      wait_a_turn(idle_turns);
      return true;
    }
  }
  const auto share = queue_.take(number);
  if (share) worker.take(shares_[*share]);
  return share.has_value();
}

void BreadthFirst::work(unsigned number, bool ample) {
  SearchWorker& worker = workers_[number];
  const bool can_lend_core = number > 0 && number + 1 == workshop_.pool.size();
  for (unsigned idle_turns = 0; !workshop_.pool.failing();) {
    if (!worker.busy()) {
      if (regroup_.load(std::memory_order_relaxed)) return;
      if (can_lend_core && wants_core_.load(std::memory_order_relaxed)) return;
      if (!find_work(number, idle_turns)) return;
    }
    budget_.check();
    if (number == 0 && options_.supervise) {
      if (const bool wants = options_.supervise(); wants != wants_core_.load(std::memory_order_relaxed)) {
        wants_core_ = wants;
        regroup_ = !wants;
      }
    }
    if (worker.busy() && !worker.advance(ample)) return;
  }
}

BreadthFirst::Counts BreadthFirst::own_counts() const {
  Counts counts;
  for (const SearchWorker& worker : workers_) {
    counts.states += worker.inserter.added();
    counts.transitions += worker.transitions;
    counts.reduced_states += worker.reduced_states;
  }
  return counts;
}

Statistics BreadthFirst::statistics() const {
  const Counts counts = options_.cluster == nullptr ? own_counts() : counts_;
  return {counts.states, counts.transitions, std::max<std::size_t>(levels_.size(), 1) - 1};
}

SearchMarks BreadthFirst::marks() const {
  SearchMarks marks = options_.journal == nullptr ? SearchMarks{} : options_.journal->marks();
  for (const SearchWorker& worker : workers_)
    marks.add(worker.examiner.runs_were_cut, worker.expander.explorer->marks());
  return marks;
}

}  // namespace hanrei::engine

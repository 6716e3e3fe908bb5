#pragma once

#include <atomic>

#include "engine/state_log.hpp"
#include "engine/worker_pool.hpp"

namespace hanrei::engine {

// The set of states seen: one lock-free table of keys, shared by all threads.
//
// A key stands in its slot whole, scrambled, so no state is ever taken for another. The slot's high bits fix its
// home, so the table is nearly sorted and growing it is one sequential pass.
class StateStore {
 public:
  // One thread's share of the store.
  class Inserter {
   public:
    explicit Inserter(StateStore& store) : log(store.budget_), store_(&store) {}

    // Adds the new ones of `keys` to the table and the log, and returns those that it left because the table must
    // grow first.
    Keys insert(Keys keys);
    [[nodiscard]] std::uint64_t added() const { return added_; }

    StateLog log;

   private:
    void insert_round(Keys keys);

    static constexpr unsigned recent_bits = 15;

    StateStore* store_;
    std::vector<Word> recent_ = std::vector<Word>(std::size_t{1} << recent_bits);
    std::uint64_t added_ = 0;
    std::uint64_t reported_ = 0;
  };

  StateStore(unsigned threads, const Budget& budget);

  // A little behind while threads insert.
  [[nodiscard]] std::uint64_t approximate_size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool crowded() const { return approximate_size() >= crowded_at_; }
  // No thread may insert meanwhile. Throws LimitReached if there is no room left.
  void grow(WorkerPool& pool);
  // Frees the table when nothing more will be inserted.
  void drop_table() { slots_ = Pages(); }

 private:
  const Budget& budget_;
  Pages slots_;
  std::uint64_t crowded_at_;
  alignas(64) std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace hanrei::engine

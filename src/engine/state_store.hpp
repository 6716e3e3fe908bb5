#pragma once

#include <atomic>

#include "engine/state_log.hpp"
#include "engine/worker_pool.hpp"

namespace hanrei::engine {

// The set of states seen: one lock-free table with linear probing, shared by all threads, in front of a StateLog.
//
// A slot is one word. A state of up to 63 bits stands in it whole, scrambled. A wider state stands as 32 bits of its
// hash and its index in the log. Either way the slot's high bits fix its home, so the table is nearly sorted and
// growing it is one sequential pass. No state is ever taken for another.
class StateStore {
 public:
  // One thread's share of the store.
  class Inserter {
   public:
    explicit Inserter(StateStore& store) : store_(&store), writer_(store.log_) {}

    // Adds the new ones of `states`, and returns those that it left because the table must grow first.
    StateView insert(StateView states);
    void hand_over(std::vector<StateView>& runs) { writer_.hand_over(runs); }
    [[nodiscard]] std::uint64_t added() const { return added_; }

   private:
    void insert_narrow(StateView states);
    void insert_wide(StateView states);

    static constexpr unsigned recent_bits = 15;

    StateStore* store_;
    std::vector<Word> recent_ = std::vector<Word>(std::size_t{1} << recent_bits);
    StateLog::Writer writer_;
    std::uint64_t added_ = 0;
    std::uint64_t reported_ = 0;
  };

  StateStore(std::size_t state_bits, std::size_t state_words, unsigned threads, const Budget& budget);

  // A little behind while threads insert.
  [[nodiscard]] std::uint64_t approximate_size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool crowded() const { return approximate_size() >= crowded_at_; }
  // No thread may insert meanwhile. Throws LimitReached if there is no room left.
  void grow(WorkerPool& pool);
  // Frees the table when nothing more will be inserted. The log stays.
  void drop_table() { slots_ = Pages(); }

 private:
  bool narrow_;
  std::size_t state_words_;
  const Budget& budget_;
  StateLog log_;
  Pages slots_;
  std::uint64_t crowded_at_;
  alignas(64) std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace hanrei::engine

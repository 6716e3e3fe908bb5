#pragma once

#include <mutex>
#include <vector>

#include "engine/pages.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

// Every state in the order it was found: a breadth-first search's queue, and its record for finding the way back.
// States never move. Each thread appends to blocks of its own.
class StateLog {
 public:
  class Writer {
   public:
    explicit Writer(StateLog& log) : log_(&log) {}

    // Where the next states go, with room for `count` of them; they count only once they are kept.
    Word* prepare(std::size_t count) {
      if (room_ < count) take_block();
      return next_;
    }
    void keep(std::size_t count) {
      next_ += count * log_->state_words_;
      next_index_ += count;
      room_ -= count;
    }
    [[nodiscard]] std::uint64_t next_index() const { return next_index_; }
    // Moves the states kept since the last call to the end of `runs`.
    void hand_over(std::vector<StateView>& runs);

   private:
    void take_block();
    void close_run();

    StateLog* log_;
    Word* run_start_ = nullptr;
    Word* next_ = nullptr;
    std::size_t room_ = 0;
    std::uint64_t next_index_ = 0;
    std::vector<StateView> runs_;
  };

  StateLog(std::size_t state_words, const Budget& budget);

  // Only the first 2^32 states have an index.
  [[nodiscard]] const Word* at(std::uint32_t index) const {
    const Word* block = reinterpret_cast<Word* const*>(directory_.data())[index >> block_bits_];
    return block + ((index & ((std::size_t{1} << block_bits_) - 1)) * state_words_);
  }

 private:
  std::size_t state_words_;
  unsigned block_bits_;
  const Budget& budget_;
  std::mutex mutex_;
  std::vector<Pages> blocks_;
  Pages directory_;  // the blocks' addresses, where other threads can read them while blocks are added
};

}  // namespace hanrei::engine

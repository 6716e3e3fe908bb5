#pragma once

#include <atomic>
#include <shared_mutex>

#include "engine/pages.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

// Gives each distinct word a number, from one up, for all threads. Threads share a lock for a whole batch, and only
// growing takes it alone.
class Interner {
 public:
  static constexpr std::uint32_t absent = 0;

  // The numbers that one thread hands out next. With a single cursor, numbers have no gaps.
  struct Cursor {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
  };

  // The words by their numbers. It must be gone before its thread adds any.
  struct Reader {
    std::shared_lock<std::shared_mutex> lock;
    const Word* words;
  };

  Interner(std::size_t expected, const Budget& budget);

  // Throws LimitReached if there is no room.
  void add(std::span<const Word> words, std::uint32_t* numbers, Cursor& cursor);
  void find(std::span<const Word> words, std::uint32_t* numbers) const;
  [[nodiscard]] Reader reader() const { return {std::shared_lock(mutex_), words_.data()}; }

 private:
  struct Table;

  std::size_t add_while_room(std::span<const Word> words, std::uint32_t* numbers, Cursor& cursor);
  void grow();

  const Budget& budget_;
  Pages words_;
  Pages slots_;  // two numbers in a word, so at most half are used
  alignas(64) mutable std::shared_mutex mutex_;
  std::atomic<std::uint64_t> claimed_ = 1;
};

}  // namespace hanrei::engine

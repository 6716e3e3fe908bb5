#pragma once

#include <deque>
#include <vector>

#include "engine/packing.hpp"

namespace hanrei::engine {

// The states that one thread found, in order: a breadth-first search's queue, and its record for finding the way back.
class StateLog {
 public:
  explicit StateLog(const Budget& budget) : budget_(budget) {}

  // Where the next keys go, with room for `count` of them; they count only once they are kept.
  Key* prepare(std::size_t count) {
    if (room_ < count) take_block();
    return next_;
  }
  void keep(std::size_t count) {
    next_ += count;
    room_ -= count;
  }
  // Moves the keys kept since the last call to the end of `runs`.
  void hand_over(std::vector<Keys>& runs);

  // What has been handed over so far stays for good.
  void preserve();
  // What has been handed over since then will not be read again, unless it came after the last call of this.
  void recycle();

 private:
  void take_block();
  void close_run();

  const Budget& budget_;
  std::vector<Pages> preserved_;
  std::deque<Pages> blocks_;
  std::vector<Pages> spare_;
  std::size_t recyclable_ = 0;
  Key* run_start_ = nullptr;
  Key* next_ = nullptr;
  std::size_t room_ = 0;
  std::vector<Keys> runs_;
};

}  // namespace hanrei::engine

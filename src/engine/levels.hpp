#pragma once

#include <deque>
#include <vector>

#include "engine/successors.hpp"

namespace hanrei::engine {

// The states at each distance from the start, as runs of the StateLog.
class Levels {
 public:
  explicit Levels(std::size_t state_words) : state_words_(state_words) {}

  void add(const std::vector<StateView>& runs);
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  // Cuts a level into shares of work, and says whether it is large enough to be worth waking other threads.
  bool divide(std::size_t depth, std::vector<StateView>& shares) const;

 private:
  std::size_t state_words_;
  // Deques, because a very deep search must not double its memory in one go.
  std::deque<StateView> runs_;
  std::deque<std::size_t> ends_;
};

}  // namespace hanrei::engine

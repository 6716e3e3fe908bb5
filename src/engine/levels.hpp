#pragma once

#include <deque>
#include <vector>

#include "engine/packing.hpp"

namespace hanrei::engine {

// Cuts runs into shares of work, and says whether there is enough to be worth waking other threads.
bool divide(std::span<const Keys> runs, std::vector<Keys>& shares);

// The states at each distance from the start, as runs of the logs.
class Levels {
 public:
  void add(const std::vector<Keys>& runs);
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] std::vector<Keys> operator[](std::size_t depth) const;

 private:
  // Deques, because a very deep search must not double its memory in one go.
  std::deque<Keys> runs_;
  std::deque<std::ptrdiff_t> ends_;
};

}  // namespace hanrei::engine

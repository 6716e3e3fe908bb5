#pragma once

#include <string>

namespace hanrei {

// Counts one level of a recursion while it lives.
class Nesting {
 public:
  // Past the limit it calls `refuse`, which must throw.
  template <typename Refuse>
  Nesting(int& depth, int limit, const Refuse& refuse) : depth_(depth) {
    if (depth >= limit) refuse();
    ++depth;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

// What every notation says of it.
std::string nested_past(int limit);

}  // namespace hanrei

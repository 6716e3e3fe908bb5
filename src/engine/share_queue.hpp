#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <vector>

namespace hanrei::engine {

// Hands out the numbers of a level's shares. Each worker goes through a stretch of its own before it helps with the
// others', because neighbouring shares have the same successors, and those are then in its cache.
class ShareQueue {
 public:
  explicit ShareQueue(unsigned workers) : stretches_(workers) {}

  void reset(std::size_t shares, unsigned workers) {
    used_ = workers;
    for (std::size_t i = 0; i < used_; ++i) {
      stretches_[i].next.store(shares * i / used_, std::memory_order_relaxed);
      stretches_[i].end = shares * (i + 1) / used_;
    }
  }

  std::optional<std::size_t> take(unsigned worker) {
    for (std::size_t i = 0; i < used_; ++i) {
      Stretch& stretch = stretches_[(worker + i) % used_];
      if (stretch.is_done()) continue;
      if (const std::size_t share = stretch.next.fetch_add(1, std::memory_order_relaxed); share < stretch.end)
        return share;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool empty() const {
    return std::all_of(stretches_.begin(), stretches_.begin() + used_, std::mem_fn(&Stretch::is_done));
  }

 private:
  struct alignas(64) Stretch {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;

    [[nodiscard]] bool is_done() const { return next.load(std::memory_order_relaxed) >= end; }
  };

  std::vector<Stretch> stretches_;
  unsigned used_ = 0;
};

}  // namespace hanrei::engine

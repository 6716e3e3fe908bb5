#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace hanrei::engine {

// Threads that run one job together. They start when first needed, so a small search starts none.
class WorkerPool {
 public:
  explicit WorkerPool(unsigned size) : size_(size) {}
  ~WorkerPool();

  [[nodiscard]] unsigned size() const { return size_; }

  // Runs job(0) on this thread and, if `together`, job(1) to job(size - 1) on the others. Rethrows what any threw.
  void run(bool together, const std::function<void(unsigned)>& job);
  // Runs job(worker, 0) to job(worker, count - 1), sharing them out if `together`.
  void for_each(bool together, std::size_t count, const std::function<void(unsigned, std::size_t)>& job);
  // True once a part of the current job has thrown: the others should return.
  [[nodiscard]] bool failing() const { return failing_.load(std::memory_order_relaxed); }

 private:
  void start_threads();
  void serve(unsigned worker, std::uint64_t round);
  void attempt(unsigned worker);

  unsigned size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(unsigned)>* job_ = nullptr;
  std::atomic<std::uint64_t> round_ = 0;
  std::atomic<std::size_t> running_ = 0;
  std::atomic<bool> closing_ = false;
  std::atomic<bool> failing_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace hanrei::engine

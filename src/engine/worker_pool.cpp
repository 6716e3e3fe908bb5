#include "engine/worker_pool.hpp"

#include <chrono>
#include <system_error>
#include <utility>

namespace hanrei::engine {
namespace {

// Waking a sleeping core takes longer than the usual gap between two levels of a search, so look a while first.
template <typename Condition>
void wait_until(std::mutex& mutex, std::condition_variable& changed, const Condition& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!condition() && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
  std::unique_lock lock(mutex);
  changed.wait(lock, condition);
}

}  // namespace

WorkerPool::~WorkerPool() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void WorkerPool::run(bool together, const std::function<void(unsigned)>& job) {
  if (!together || size_ == 1) {
    job(0);
    return;
  }
  start_threads();
  {
    const std::scoped_lock lock(mutex_);
    job_ = &job;
    running_ = threads_.size();
    ++round_;
  }
  changed_.notify_all();
  attempt(0);
  wait_until(mutex_, changed_, [&] { return running_ == 0; });
  failing_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void WorkerPool::for_each(bool together, std::size_t count, const std::function<void(unsigned, std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  run(together, [&](unsigned worker) {
    for (std::size_t item = next++; item < count && !failing(); item = next++) job(worker, item);
  });
}

void WorkerPool::start_threads() {
  try {
    while (threads_.size() + 1 < size_) {
      threads_.emplace_back(&WorkerPool::serve, this, static_cast<unsigned>(threads_.size() + 1), round_.load());
    }
  } catch (const std::system_error&) {  // a container may cap threads; fewer give the same answer
    size_ = static_cast<unsigned>(threads_.size() + 1);
  }
}

void WorkerPool::serve(unsigned worker, std::uint64_t round) {
  for (;; ++round) {
    wait_until(mutex_, changed_, [&] { return closing_ || round_ != round; });
    if (closing_) return;
    attempt(worker);
    const std::scoped_lock lock(mutex_);
    if (--running_ == 0) changed_.notify_all();
  }
}

void WorkerPool::attempt(unsigned worker) {
  try {
    (*job_)(worker);
  } catch (...) {
    if (!failing_.exchange(true)) failure_ = std::current_exception();
  }
}

}  // namespace hanrei::engine

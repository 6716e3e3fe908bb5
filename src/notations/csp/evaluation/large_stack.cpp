#include "notations/csp/evaluation/large_stack.hpp"

#include <pthread.h>

#include <exception>

#include "support/budget.hpp"

namespace hanrei::csp {
namespace {

constexpr std::size_t stack_size = 192 * mebibyte;
// For the recursion that does not ask, which the limit on nesting bounds.
constexpr std::size_t stack_reserve = 64 * mebibyte;

std::uintptr_t& stack_floor() {
  thread_local std::uintptr_t floor = 0;
  return floor;
}

struct StackJob {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* run_job(void* argument) {
  auto& job = *static_cast<StackJob*>(argument);
  stack_floor() = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - (stack_size - stack_reserve);
  try {
    job.work();
  } catch (...) {
    job.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void on_large_stack(const std::function<void()>& work) {
  if (stack_floor() != 0) {
    work();
    return;
  }
  StackJob job{work, {}};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run_job, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw LimitReached(Limit::memory);
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

bool is_stack_spent(std::size_t margin) {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < stack_floor() + margin;
}

}  // namespace hanrei::csp

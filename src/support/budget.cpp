#include "support/budget.hpp"

#include <algorithm>

#include "support/host.hpp"

namespace hanrei {

const char* describe(Limit limit) {
  switch (limit) {
    case Limit::interrupt: return "interrupted";
    case Limit::time: return "the time limit was reached (--time-limit)";
    case Limit::memory: return "memory ran out (--memory, or what the machine has free)";
    case Limit::states: break;
  }
  return "there are more states than one process can number";
}

void Budget::check() const {
  if (limits_.interrupted != nullptr && *limits_.interrupted) throw LimitReached(Limit::interrupt);
  const Seconds now = elapsed();
  if (limits_.time && now >= *limits_.time) throw LimitReached(Limit::time);
  sample_memory(now);
}

void Budget::check_memory() const { sample_memory(elapsed()); }

void Budget::sample_memory(Seconds now) const {
  constexpr double interval = 0.01;
  double last = last_sample_.load(std::memory_order_relaxed);
  if (now.count() - last >= interval && last_sample_.compare_exchange_strong(last, now.count())) require(1);
}

void Budget::require(std::uint64_t bytes) const {
  if (bytes > headroom()) throw LimitReached(Limit::memory);
}

std::uint64_t Budget::headroom() const {
  const std::uint64_t resident = resident_memory();
  // The reserve covers page tables, what is taken between two measurements, and writing the result.
  const auto less = [](std::uint64_t amount, std::uint64_t reserve) { return amount - std::min(amount, reserve); };
  const std::uint64_t free = less(available_memory(), (12 * mebibyte) + (resident / 32));
  return limits_.memory ? std::min(free, less(*limits_.memory, resident + (2 * mebibyte))) : free;
}

}  // namespace hanrei

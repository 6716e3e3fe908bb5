#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>

namespace hanrei {

using Seconds = std::chrono::duration<double>;

inline constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;

enum class Limit : std::uint8_t { interrupt, time, memory, states };

// Says which limit it was and how to lift it.
const char* describe(Limit limit);

class LimitReached : public std::exception {
 public:
  explicit LimitReached(Limit limit) : limit_(limit) {}
  [[nodiscard]] Limit limit() const { return limit_; }
  [[nodiscard]] const char* what() const noexcept override { return describe(limit_); }

 private:
  Limit limit_;
};

struct Limits {
  std::optional<Seconds> time;
  std::optional<std::uint64_t> memory;
  const std::atomic<bool>* interrupted = nullptr;
};

// The time and memory that a command may use. Any thread may ask; long loops call check().
class Budget {
 public:
  explicit Budget(const Limits& limits = {}) : limits_(limits) {}

  // Cheap: memory is measured only every few milliseconds. These three throw LimitReached.
  void check() const;
  void check_memory() const;
  void require(std::uint64_t bytes) const;

  // The bytes that may still be taken. It is measured, so what libraries and other processes take counts too.
  [[nodiscard]] std::uint64_t headroom() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  void sample_memory(Seconds now) const;

  Limits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::atomic<double> last_sample_ = 0;
};

}  // namespace hanrei

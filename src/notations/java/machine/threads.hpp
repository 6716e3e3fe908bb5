#pragma once

#include <vector>

#include "notations/java/machine/classes.hpp"

namespace hanrei::java {

enum class Life : std::uint8_t {
  gone,  // its number is free
  alive,
  ended  // but no other thread has seen that yet, so what it did last may still race
};

// Why a thread stands where it does. The first three concern no other thread.
enum class Wait : std::uint8_t {
  start,
  choice,
  spin,
  turn,  // it is about to do something that others can see
  sleep,
  park,
  // These have a subject.
  monitor,
  notification,
  join,
  lock,           // a synchroniser of java.util.concurrent
  initialisation  // the subject is the class's statics
};

// An access to memory, or the release of a lock, among a thread's last actions.
struct Access {
  static constexpr std::uint16_t read = 0;
  static constexpr std::uint16_t write = 1;
  static constexpr std::uint16_t synchronising = 2;
  static constexpr std::uint16_t tolerant = 4;  // if it races, that is meant
  // Releases: whoever acquires the same comes after all that is earlier in the trail.
  static constexpr std::uint16_t of_monitor = 8;
  static constexpr std::uint16_t of_lock = 16;
  static constexpr std::uint16_t of_thread = 32;
  static constexpr std::uint16_t of_atomic = 64;

  Ref object = 0;
  std::uint32_t code = 0;  // where the user's program was
  std::uint16_t line = 0;
  std::uint16_t mode = 0;
  std::uint32_t begin = 0;  // bytes of the object's data
  std::uint32_t end = 0;

  [[nodiscard]] bool is_release() const { return mode >= of_monitor; }
  friend auto operator<=>(const Access&, const Access&) = default;
};

// It is stored as it lies in memory, and so has no padding.
struct ThreadStatus {
  std::int64_t waited = 0;    // the clock of the timed operation that it is in
  std::int64_t deadline = 0;  // not zero while it waits with a timeout
  Ref object = 0;
  Ref subject = 0;
  Ref blocker = 0;  // as LockSupport has it
  std::uint32_t hashes = 0;
  std::uint32_t atomic = 0;   // depth of Verify.beginAtomic
  std::uint16_t entries = 0;  // into the monitor on which it waits
  std::uint16_t hushed = 0;   // depth of Monitor.quiet
  std::uint16_t slices = 0;   // how often in a row it was stopped for running too long
  Life life = Life::gone;
  Wait wait = Wait::start;
  bool is_daemon = false;
  bool has_permit = false;
  bool is_notified = false;
  bool has_timer = false;  // one of its frames owns `waited`
};

struct Thread : ThreadStatus {
  // Its frames while it does not run, with only the slots that are live.
  std::vector<std::uint32_t> frames;
  std::vector<Ref> refs;
  // What it did to shared objects since it last waited for its turn. See races.cpp.
  std::vector<Access> trail;
};

// Sorts the accesses between releases, and joins those that touch.
void compact(std::vector<Access>& trail);

}  // namespace hanrei::java

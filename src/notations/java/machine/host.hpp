#pragma once

#include <cstdint>
#include <string>

namespace hanrei::java {

struct HostReply {
  enum class Kind : std::uint8_t {
    value,   // return `value` and run on
    choose,  // return each number below `value`; the call is made again for each, and so must change nothing
    pause,   // return `value` and end the step; any thread may go next
    fail,    // the step fails, with `value` as its Step::faulty_value
    cut      // no successor and no deadlock
  };

  Kind kind = Kind::value;
  std::int64_t value = 0;
};

// Answers the calls of `static native long hanrei.Monitor.call(int op, long number, Object text)`, on whichever thread
// is searching. Between the natives `Monitor.quiet()` and `Monitor.loud()`, no other thread runs and nothing races.
class Host {
 public:
  virtual ~Host() = default;

  // `text` is set if the object is a string. `word` is part of the state, and zero at the start.
  virtual HostReply call(int op, std::int64_t number, const std::string* text, std::uint32_t thread,
                         std::uint32_t& word) const = 0;
};

struct MachineOptions {
  bool reduce = true;          // otherwise threads switch at every access to a shared object
  bool check_races = true;     // otherwise a race only makes threads switch there
  bool is_single_run = false;  // one schedule, with timeouts in the order of their times, and no states stored
  const Host* host = nullptr;
};

}  // namespace hanrei::java

#pragma once

#include "bridges/conformance/joined/monitor.hpp"

// What the two halves of the monitor share.
namespace hanrei::conformance {

// What lasts from one call of the monitor to the next, within a step. The JVM's calls carry nothing of ours.
struct Scratch {
  std::vector<JavaValue> values;
  bool is_observing = false;
  Events* events = nullptr;
};

inline Scratch& scratch() {
  thread_local Scratch own;
  return own;
}

inline java::HostReply choice_among(std::size_t count) {
  using Kind = java::HostReply::Kind;
  return {count == 0 ? Kind::cut : Kind::choose, static_cast<std::int64_t>(count)};
}

}  // namespace hanrei::conformance

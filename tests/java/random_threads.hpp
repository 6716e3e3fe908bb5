#pragma once

#include <set>
#include <string>

namespace hanrei::testing {

// A small Java program with two or three threads, and what its interleavings do, found without a JVM.
// It asserts that it ends with one of `outcomes`, other than that of its first argument.
struct RandomThreads {
  explicit RandomThreads(unsigned seed);

  std::string name;
  std::string source;
  std::set<int> outcomes;
  bool can_race = false;
  bool can_deadlock = false;
};

}  // namespace hanrei::testing

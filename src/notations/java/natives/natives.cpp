#include "notations/java/natives/natives.hpp"

namespace hanrei::java {

const Natives& jdk_natives() {
  static const Natives all = [] {
    Natives natives;
    for (const auto add : {add_language, add_system, add_mirrors, add_threads, add_locks, add_library_actions,
                           add_memory, add_choices, add_reflection})
      add(natives);
    return natives;
  }();
  return all;
}

}  // namespace hanrei::java

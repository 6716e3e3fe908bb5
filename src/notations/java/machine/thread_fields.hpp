#pragma once

#include "notations/java/machine/machine.hpp"

namespace hanrei::java {

// The object with a thread's group, daemon flag and status: the Thread itself, or since JDK 19 its holder.
inline Ref fields_of_thread(Machine& vm, Ref thread) {
  return vm.runtime.program->java_version < 19 ? thread : static_cast<Ref>(vm.get(thread, "holder"));
}

}  // namespace hanrei::java

#pragma once

#include <cstdint>
#include <string>

#include "engine/result.hpp"

// What is thrown in C++ to leave an instruction that cannot be completed. Machine::step lets none of them out.
namespace hanrei::java {

// A Java exception on its way to the interpreter.
struct Thrown {
  std::uint32_t throwable;
};

// The program does something that is not modelled. The user's line is added to the message later.
struct Unsupported {
  std::string what;
};

// A check fails.
struct Failure {
  engine::Kind kind = engine::Kind::runtime_error;
  std::string message;
  Place place;
  std::string cause;  // the same for failures that differ only in their values
  std::vector<engine::Remark> remarks;
  std::int64_t value = 0;
};

// The run is of no interest, as after Verify.ignoreIf(true).
struct Excluded {};

// The boot heap has changed under the machine, or would have to. See also Restraint.
struct Outdated {};

}  // namespace hanrei::java

#pragma once

#include "notations/java/machine/machine.hpp"

namespace hanrei::java {

// The methods that a packed thread is in, from the outermost.
std::vector<const Code*> codes_of(const Thread& thread, Runtime& runtime);

}  // namespace hanrei::java

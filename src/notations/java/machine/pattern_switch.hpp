#pragma once

#include "notations/java/machine/runtime.hpp"

namespace hanrei::java {

// What SwitchBootstraps links: from a value and a position, the first label from there on that matches.
Native pattern_switch(Runtime& runtime, const ClassFile& file, const Bootstrap& bootstrap, bool is_on_enum);

}  // namespace hanrei::java

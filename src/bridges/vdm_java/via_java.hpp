#pragma once

#include "engine/notation.hpp"

namespace hanrei::vdm_java {

// VDM as its own notation has it, and --via-java, which checks the Java that is generated from it.
const engine::Notation& notation();

}  // namespace hanrei::vdm_java

#pragma once

#include "engine/notation.hpp"

namespace hanrei::vdm_java {

// To the Java checker a broken contract is an uncaught exception. This gives each fault VDM's kind and words.
engine::Problem in_vdm_terms(engine::Problem problem);

}  // namespace hanrei::vdm_java

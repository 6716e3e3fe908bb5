#pragma once

#include "engine/notation.hpp"
#include "notations/java/input/program.hpp"

namespace hanrei::java {

// Runs a program once, as a plain JVM might. `expression` is evaluated when it has ended.
engine::Result run_once(std::shared_ptr<const Program> program, const std::optional<std::string>& expression,
                        const Budget& budget, engine::Terminal& terminal);

}  // namespace hanrei::java

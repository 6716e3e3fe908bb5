#pragma once

#include "engine/notation.hpp"
#include "notations/java/input/program.hpp"

namespace hanrei::java {

const engine::Notation& notation();

// The problem that `check` makes of a program that has been loaded already. Of the request, it reads what is asked.
engine::Problem problem_of(const std::shared_ptr<const Program>& program, const engine::Request& request,
                           const Budget& budget);

}  // namespace hanrei::java

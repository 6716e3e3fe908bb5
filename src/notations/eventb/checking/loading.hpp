#pragma once

#include "engine/notation.hpp"
#include "notations/eventb/project/machine.hpp"

namespace hanrei::eventb {

std::vector<engine::Setting> animation_settings();

// The machine, made finite by the request's bounds. Its goals are `safety`, each invariant, and each --ltl.
engine::Problem load_machine(const std::shared_ptr<const Machine>& machine, const Project& project,
                             const engine::Request& request, const Budget& budget);

}  // namespace hanrei::eventb

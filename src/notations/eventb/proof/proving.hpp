#pragma once

#include "engine/notation.hpp"
#include "notations/eventb/project/project.hpp"
#include "notations/eventb/proof/prover.hpp"

namespace hanrei::eventb {

// `prove`: a check for each obligation of the named components.
engine::Result prove_project(Project project, const engine::Request& request, Prover& prover);

// That of --solver-time. Throws InputError.
Effort effort_asked(const engine::Request& request, Seconds usual);
// Adds what kept the prover from doing its best: a limit, or a solver that is not installed.
void add_hindrances(const Prover& prover, engine::Result& result);

}  // namespace hanrei::eventb

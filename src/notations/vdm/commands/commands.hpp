#pragma once

#include "engine/notation.hpp"
#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm::exec {

struct Session;

// `run`: an expression, a trace, or the prompt.
engine::Result run_request(const engine::Request& request, const Budget& budget, engine::Terminal& terminal,
                           std::shared_ptr<const engine::Original>& original, Diagnostics& diagnostics);
// `check -e`
engine::Problem every_run_of(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);
// `check` with no expression.
engine::Problem small_calls_of(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

// Runs each test of a trace, from the world as it is.
engine::Result run_tests(Session& session, const Definition& trace);
// How much of each definition has been run, and the parts that have not.
std::vector<engine::Exhibit> coverage_of(const Session& session);

}  // namespace hanrei::vdm::exec

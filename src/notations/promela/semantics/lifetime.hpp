#pragma once

#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// The one step from blank variables to the initial state.
Block start_up(Context& context);

// A statement with "run" in it: a step for each pid that the new process may get. `effect` is the rest of the
// statement.
Block run_process(Context& context, Act act, const Term& run, const Block& effect);

// Processes are removed youngest first, in a step of their own.
Expr can_be_removed(const Context& context, std::uint32_t instance);
Block remove_process(const Context& context, std::uint32_t instance);

}  // namespace hanrei::promela

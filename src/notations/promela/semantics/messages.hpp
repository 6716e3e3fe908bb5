#pragma once

#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// For a send or a receive. A rendezvous is a step of the sender, which moves the receiver along.
Expr can_communicate(Context& context, Act act, bool is_timeout);
Block communicate(Context& context, Act act, bool is_timeout);

}  // namespace hanrei::promela

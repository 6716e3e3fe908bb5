#pragma once

#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// Moves the model's trace or notrace assertion on by a send or a receive, if it names that use of the channel.
Block observe(Context& context, Statement::Form use, const Expr& channel, const std::vector<Expr>& message);

}  // namespace hanrei::promela

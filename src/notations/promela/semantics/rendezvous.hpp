#pragma once

#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// A message on a rendezvous channel.
struct Offer {
  Act sender;
  Expr channel;
  std::vector<Expr> message;
};

Expr is_accepted(Context& context, const Offer& offer);
// A step with each process that accepts it.
Block meet(Context& context, const Offer& offer);

}  // namespace hanrei::promela

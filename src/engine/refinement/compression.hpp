#pragma once

#include "engine/refinement/unfolding.hpp"

// FDR's operations on whole transition systems (Roscoe, "Understanding Concurrent Systems", chapters 8 and 20).
namespace hanrei::engine {

// These two keep the traces, the stable failures and the divergences. Where FDR labels a state with its acceptances,
// ours has a tau to a state for each.
Lts normalised(const Lts& lts, const Budget& budget);
Lts without_diamonds(const Lts& lts, const Budget& budget);

// Takes one tau after another wherever there is one, and so never visits what the other choices lead to.
Lts chased(Transitions& transitions, const Budget& budget);
// An event is kept only where none that outranks it can happen.
Lts prioritised(Transitions& transitions, const std::function<bool(Event, Event)>& outranks, const Budget& budget);

}  // namespace hanrei::engine

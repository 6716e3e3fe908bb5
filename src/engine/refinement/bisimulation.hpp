#pragma once

#include "engine/refinement/lts.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

// From the finest to the coarsest. Each respects divergence, and so keeps the meaning in every model of CSP.
enum class Equivalence : std::uint8_t { strong, tau_loops, branching, delay, weak };

// The quotient. Only tau is internal here. `origins` gets a state that each new one stands for.
Lts minimised(const Lts& lts, Equivalence equivalence, const Budget& budget,
              std::vector<std::uint32_t>* origins = nullptr);

}  // namespace hanrei::engine

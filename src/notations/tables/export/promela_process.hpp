#pragma once

#include "notations/tables/export/promela_terms.hpp"

namespace hanrei::tables {

// The body of a proctype: a label for each state, and under it a branch for each alternative and each value of the
// environment that it reads. Each branch is one d_step, so SPIN's states are exactly the design's.
std::string promela_process_body(const System& system, const Process& process, const PromelaTerms& terms,
                                 std::size_t& branches, const Budget& budget);

}  // namespace hanrei::tables

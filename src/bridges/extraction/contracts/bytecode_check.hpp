#pragma once

#include "bridges/extraction/contracts/contracts.hpp"
#include "support/embedded.hpp"

namespace hanrei::contracts {

// Those of the folder `driver`.
EmbeddedFiles driver_files();

// Settles the standing of each invariant: its Java text is compiled, and evaluated on the user's own bytecode after
// every short sequence of calls. A contract's trial must have its numbers, and is filled in.
void check_on_bytecode(const CodeBase& code, const java::Inputs& inputs, std::span<Contract> contracts,
                       const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::contracts

#pragma once

#include "bridges/extraction/contracts/contracts.hpp"

namespace hanrei::contracts {

// `numbers` are positions among the mutants of the machine. Those that come to the same in Java are given once.
std::vector<Fault> faults_of(const CodeBase& code, const ExtractedMachine& extracted, const eventb::Machine& machine,
                             std::span<const eventb::Mutant> mutants, std::span<const std::size_t> numbers);

}  // namespace hanrei::contracts

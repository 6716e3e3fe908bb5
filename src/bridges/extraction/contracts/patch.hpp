#pragma once

#include "bridges/extraction/contracts/contracts.hpp"

namespace hanrei::contracts {

enum class PatchForm : std::uint8_t { assertions, jml };

struct Patch {
  std::string text;              // a unified diff; empty if there is nothing to add
  std::filesystem::path folder;  // that it is applied in; empty for the current one
};

// With the invariants that are checked. The patched sources are compiled first, where the sources can be. Throws
// InputError if there are no sources.
Patch patch_for(const CodeBase& code, std::span<const Contract> contracts, PatchForm form, const java::Inputs& inputs,
                const Budget& budget, Diagnostics& diagnostics);

}  // namespace hanrei::contracts

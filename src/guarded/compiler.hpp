#pragma once

#include <functional>
#include <memory>

#include "guarded/bytecode.hpp"
#include "support/budget.hpp"

namespace hanrei::guarded {

// Does what Interpreter::run() does for one routine.
using NativeRoutine = std::size_t (*)(const engine::Word* source, engine::Word* words, Label* labels, std::size_t count,
                                      std::uint8_t* marks, FailureList* failures);

struct NativeCode {
  std::vector<NativeRoutine> routines;
  std::shared_ptr<void> owner;  // of the machine code
};

// Quick code takes a fifth of the time to make, and gives most of the gain.
enum class Tier : std::uint8_t { quick, optimized };

// How long a search should have lasted before it is worth compiling.
Seconds time_to_pay(const Bytecode& bytecode, Tier tier);

// No result if it is cancelled, or if this system does not allow new machine code.
std::unique_ptr<NativeCode> compile(const Bytecode& bytecode, Tier tier, const std::function<bool()>& cancelled);

}  // namespace hanrei::guarded

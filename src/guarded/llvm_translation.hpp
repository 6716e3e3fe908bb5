#pragma once

#include <string>

#include "guarded/bytecode.hpp"

namespace llvm {
class Module;
}

namespace hanrei::guarded {

std::string routine_name(std::size_t routine);

// Adds a function of that name, with the signature of NativeRoutine.
void translate(const Bytecode& bytecode, std::size_t routine, llvm::Module& module);

}  // namespace hanrei::guarded

#pragma once

#include <atomic>

#include "engine/model.hpp"
#include "guarded/compiler.hpp"

namespace hanrei::guarded {

// It runs machine code as soon as `native` has any, and the interpreter until then. `native` may be null.
std::unique_ptr<engine::Explorer> make_explorer(const Bytecode& bytecode, const std::atomic<const NativeCode*>* native);

}  // namespace hanrei::guarded

#pragma once

#include "guarded/bytecode.hpp"
#include "guarded/composition.hpp"
#include "guarded/layout.hpp"
#include "support/budget.hpp"

namespace hanrei::guarded {

Bytecode assemble(const Program& program, const Composition& composition, const Layout& layout, const Budget& budget);

}  // namespace hanrei::guarded

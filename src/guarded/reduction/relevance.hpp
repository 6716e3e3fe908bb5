#pragma once

#include "guarded/program.hpp"

namespace hanrei::guarded {

// Takes the variables out of the state that decide nothing: no condition, fault or predicate depends on them, even by
// way of other variables. They keep their ids, with a range of one value. False if there are none.
bool drop_irrelevant_variables(Program& program);

}  // namespace hanrei::guarded

#pragma once

#include "guarded/reduction/survey.hpp"

namespace hanrei::guarded {

// Where a value will never be read again, the step puts back the one from `start`, so that states which differ only in
// it become one. Only variables that are `eligible` are touched. False if no step changes.
bool reset_dead_values(const Program& program, const Survey& survey, const std::vector<bool>& eligible,
                       const Budget& budget);

}  // namespace hanrei::guarded

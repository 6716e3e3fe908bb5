#pragma once

#include "methods/test_generation/test_suite.hpp"
#include "report/grid.hpp"
#include "report/wording.hpp"

namespace hanrei::report {

// The cases, a row for each step and a column for each value that changes; and then what covers each target.
std::vector<Grid> test_sheets(const methods::TestSuite& suite, Language language);

}  // namespace hanrei::report

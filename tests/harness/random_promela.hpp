#pragma once

#include <string>

namespace hanrei::testing {

// A small model that SPIN accepts and can search to the end, with a statement on each line the formulas p0 to p2,
// and the never claim p3. With -DQUIET it has no assertions. A seed gives the same model everywhere.
std::string random_promela(unsigned seed);

}  // namespace hanrei::testing

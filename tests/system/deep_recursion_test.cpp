#include "csp/script.hpp"

namespace hanrei::testing {
namespace {

// AddressSanitizer cannot follow an exception up so much stack.
TEST(CspRecursion, ThatHasNoEndIsNamed) {
  EXPECT_THAT(error_of(on_script("check", "P(n) = P(n + 1) [] STOP\nassert STOP [T= P(0)")),
              HasSubstr("calls on without end"));
  EXPECT_THAT(error_of(on_script("check", "channel c : {0, 1}\nf(n) = 1 + f(n + 1)\nassert STOP [T= c!f(0) -> STOP")),
              HasSubstr("recursion"));
}

}  // namespace
}  // namespace hanrei::testing

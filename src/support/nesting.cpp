#include "support/nesting.hpp"

#include "support/text.hpp"

namespace hanrei {

std::string nested_past(int limit) { return "this is nested more than " + with_commas(limit) + " deep"; }

}  // namespace hanrei

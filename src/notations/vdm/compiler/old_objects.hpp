#pragma once

#include <set>

#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm::exec {

// The `field` nodes of a postcondition that look into an object found by way of an old value, as in `rooms~(n).guests`.
// They see the object as it was, which is what the other VDM tools do and what their users mean.
std::set<const Node*> old_object_reads(const Node& postcondition);

}  // namespace hanrei::vdm::exec

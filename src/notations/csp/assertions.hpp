#pragma once

#include "notations/csp/loading.hpp"

namespace hanrei::csp {

// One for each assertion, in order. Nothing is evaluated until it is checked.
std::vector<engine::Goal> goals_of(const std::shared_ptr<Loaded>& loaded);

}  // namespace hanrei::csp

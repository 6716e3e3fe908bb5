#pragma once

#include "engine/notation.hpp"

namespace hanrei::csp {

const engine::Notation& notation();

}  // namespace hanrei::csp

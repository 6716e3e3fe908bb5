#pragma once

#include "engine/notation.hpp"

namespace hanrei::vdm {

const engine::Notation& notation();

}  // namespace hanrei::vdm

#pragma once

#include "engine/model.hpp"
#include "notations/promela/semantics/system.hpp"

namespace hanrei::promela {

// Promela does not say how many processes there will be, how full its channels get, or which values its bytes and ints
// take. So a few random runs are looked at, and states are given room for what those met. If a search meets more, it
// starts again with more room.
//
// A parameter that was always the same becomes a constant. That is how it is known who sends and receives on a channel.
std::unique_ptr<engine::ModelSource> models_of(std::shared_ptr<const System> system, bool reduces,
                                               const Budget& budget);

}  // namespace hanrei::promela

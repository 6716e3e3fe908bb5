#pragma once

#include "engine/model.hpp"

namespace hanrei::methods {

// The steps from a state that do not fail. Where an atomic sequence has several ways to one end, for_each_step() gives
// one; here any two stretches that can follow each other do so in some step. Throws NoRoom and LimitReached.
std::vector<engine::Step> ways_from(const engine::Model& model, engine::StateView state, const Budget& budget);

}  // namespace hanrei::methods

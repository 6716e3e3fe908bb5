#pragma once

#include "engine/search.hpp"
#include "methods/narrowing/narrowed_model.hpp"

namespace hanrei::methods {

inline constexpr std::size_t most_passed_conditions = 16;

// Like engine::verify(), of only the runs that the narrowing allows. If it allows none, nothing is said to hold.
engine::Result verify_narrowed(engine::ModelSource& models, std::span<const engine::Goal> goals,
                               const Narrowing& narrowing, const engine::SearchOptions& options, const Budget& budget);

}  // namespace hanrei::methods

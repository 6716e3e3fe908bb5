#pragma once

#include "engine/search.hpp"

namespace hanrei::engine {

// Answers the goals, each with its own verdict and, where there is one, a replayed counterexample or witness.
Result verify(const Model& model, std::span<const Goal> goals, const SearchOptions& options, const Budget& budget);

}  // namespace hanrei::engine

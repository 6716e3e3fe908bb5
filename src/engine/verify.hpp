#pragma once

#include "engine/search.hpp"

namespace hanrei::engine {

// Answers the goals, each with its own verdict and, where there is one, a replayed counterexample or witness. Goals
// about states share one search; each goal about runs has a search, and a model, of its own.
Result verify(ModelSource& models, std::span<const Goal> goals, const SearchOptions& options, const Budget& budget);

}  // namespace hanrei::engine

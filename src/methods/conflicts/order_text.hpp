#pragma once

#include "engine/notation.hpp"
#include "methods/conflicts/round_graph.hpp"

namespace hanrei::methods {

// The positions of the controllers that have been triggered.
std::vector<std::size_t> competitors_in(const engine::Round& round);
inline bool is_conflict(const engine::Round& round) { return competitors_in(round).size() >= 2; }

// "IB and RL"
std::string names_of(const engine::ConflictSite& site, std::span<const std::size_t> controllers);
// "IB, then RL"
std::string triggers_in(const engine::ConflictSite& site, const RoundGraph& graph, const Order& order);
// "IB sends selected, RL sends ejected, VM takes selected, RL is switched off, VM takes ejected"
std::string events_in(const engine::ConflictSite& site, const RoundGraph& graph, const Order& order);

// What was inferred of each controller, as notes. Throws InputError for a notation that has no controllers.
engine::ConflictSites sites_of(const engine::Problem& problem, Diagnostics& diagnostics);

}  // namespace hanrei::methods

#pragma once

#include <deque>

#include "bridges/conformance/joined/joined_model.hpp"

// Looking around a run: at the runs near it, and at the ways through the code that it did not take.
namespace hanrei::conformance {

using Point = std::pair<const Method*, std::size_t>;
using Aim = std::function<bool(const Method&, std::size_t)>;

// With the statement, as it stands in the source.
engine::Remark remark_at(const Point& point, const std::string& text);

// Breadth first from the states. `visit` says whether to go on beyond a step. False if the model was outgrown.
bool wander(const JoinedModel& model, std::deque<engine::State> open,
            const std::function<bool(const engine::State&, const engine::Step&, const Events&)>& visit);

// The states of a run in this model, the last one first.
std::deque<engine::State> states_of(const JoinedModel& model, const Story& story);

// Can the code get from an instruction, or through its calls, to what is aimed at, without passing one of `stops`?
bool leads_to(const CodeBase& code, const Point& start, const Aim& aim, const std::set<Point>& stops);

// The other ways out of a branch. Their sites lie beside one another, or at the end of the method's.
std::vector<std::size_t> other_edges(const Weave& weave, std::size_t edge);

}  // namespace hanrei::conformance

#pragma once

#include "engine/examiner.hpp"
#include "engine/large/cluster.hpp"

namespace hanrei::engine {

// Labels and faults may have other numbers in another process, so only states travel, and are examined again there.

// A parcel may consist of pieces, each after its length.
void add_piece(std::vector<Word>& parcel, StateView piece);
std::vector<StateView> pieces_of(StateView parcel);

// Each state as a courier writes it, in a piece of its own.
std::vector<Word> written(Courier& courier, std::span<const State> states);
std::vector<State> states_in(Courier& courier, StateView parcel);
// The states of all the parcels, without repeats, in an order that is the same in every process.
std::vector<State> merged_states(Courier& courier, std::span<const std::vector<Word>> parcels);

// What the states show, each cause with the first that shows it, in an order that is the same in every process.
std::vector<std::pair<Cause, State>> examine_again(const StateSpace& space, const Agenda& agenda,
                                                   std::span<const State> states, const Budget& budget);

// Replaces each state by the least that any rank has in its position. An empty one is none.
void choose_least(Cluster& cluster, const StateSpace& space, std::span<State> states, const Budget& budget);

// It tells apart most searches, and is the same for one search in every process.
Word fingerprint_of(const StateSpace& space, std::span<const Goal> goals);

}  // namespace hanrei::engine

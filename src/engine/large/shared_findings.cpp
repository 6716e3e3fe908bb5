#include "engine/large/shared_findings.hpp"

#include <set>

#include "engine/large/shipping.hpp"

namespace hanrei::engine {
namespace {

State state_in(Courier& courier, StateView piece) {
  State state;
  if (!piece.empty()) courier.read(piece, state);
  return state;
}

}  // namespace

void add_piece(std::vector<Word>& parcel, StateView piece) {
  parcel.push_back(piece.size());
  parcel.insert(parcel.end(), piece.begin(), piece.end());
}

std::vector<StateView> pieces_of(StateView parcel) {
  std::vector<StateView> pieces;
  for (; !parcel.empty(); parcel = parcel.subspan(1 + parcel[0])) pieces.push_back(parcel.subspan(1, parcel[0]));
  return pieces;
}

std::vector<Word> written(Courier& courier, std::span<const State> states) {
  std::vector<Word> parcel;
  std::vector<Word> piece;
  for (const State& state : states) {
    piece.clear();
    if (!state.empty()) courier.write(state, piece);
    add_piece(parcel, piece);
  }
  return parcel;
}

std::vector<State> states_in(Courier& courier, StateView parcel) {
  std::vector<State> states;
  std::ranges::transform(pieces_of(parcel), std::back_inserter(states),
                         [&](StateView piece) { return state_in(courier, piece); });
  return states;
}

std::vector<State> merged_states(Courier& courier, std::span<const std::vector<Word>> parcels) {
  std::set<std::vector<Word>> pieces;
  for (const std::vector<Word>& parcel : parcels) {
    for (const StateView piece : pieces_of(parcel)) pieces.emplace(piece.begin(), piece.end());
  }
  std::vector<State> states;
  states.reserve(pieces.size());
  for (const std::vector<Word>& piece : pieces) states.push_back(state_in(courier, piece));
  return states;
}

std::vector<std::pair<Cause, State>> examine_again(const StateSpace& space, const Agenda& agenda,
                                                   std::span<const State> states, const Budget& budget) {
  if (states.empty()) return {};
  Examiner examiner(space, agenda, budget);
  const auto explorer = space.explorer(Speed::fastest);
  Successors steps(space.state_words());
  std::set<Cause> met;
  std::multimap<Cause, std::pair<Cause, State>> ordered;
  for (const State& state : states) {
    explorer->expand(state, steps);
    examiner.examine_states(*explorer, state);
    examiner.examine_steps(state, steps);
    for (const Sightings seen = std::exchange(examiner.sightings, {}); const auto& [cause, same] : seen.all()) {
      if (met.insert(cause).second)
        ordered.insert({space.has_portable_words() ? cause : Cause{cause.goal, cause.form}, {cause, state}});
    }
  }
  std::vector<std::pair<Cause, State>> found;
  found.reserve(ordered.size());
  for (auto& [order, sighting] : ordered) found.push_back(std::move(sighting));
  return found;
}

void choose_least(Cluster& cluster, const StateSpace& space, std::span<State> states, const Budget& budget) {
  const auto courier = courier_for(space);
  const auto parcels = cluster.gather(written(*courier, states), budget);
  std::vector<StateView> least(states.size());
  for (const std::vector<Word>& parcel : parcels) {
    const std::vector<StateView> pieces = pieces_of(parcel);
    for (std::size_t i = 0; i < least.size(); ++i) {
      const StateView piece = pieces.at(i);
      if (!piece.empty() && (least[i].empty() || std::ranges::lexicographical_compare(piece, least[i])))
        least[i] = piece;
    }
  }
  for (std::size_t i = 0; i < least.size(); ++i) states[i] = state_in(*courier, least[i]);
}

Word fingerprint_of(const StateSpace& space, std::span<const Goal> goals) {
  const auto courier = courier_for(space);
  const auto explorer = space.explorer(Speed::fastest);
  const std::vector<State> initial = space.initial_states();
  Word sum = scramble(space.state_bits());
  for (const State& state : initial) sum += courier->fingerprint(state);
  if (initial.size() == 1) {
    Successors steps(space.state_words());
    explorer->expand(initial.front(), steps);
    for (std::size_t step = 0; step < steps.size(); ++step) sum += scramble(courier->fingerprint(steps.state(step)));
  }
  if (Pupil* const pupil = courier->pupil()) sum += pupil->knowledge();
  for (const Goal& goal : goals) sum = scramble(sum) + static_cast<Word>(goal.form) + 1;
  return sum;
}

}  // namespace hanrei::engine

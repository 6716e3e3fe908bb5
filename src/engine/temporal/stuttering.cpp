#include "engine/temporal/stuttering.hpp"

#include <algorithm>
#include <map>

namespace hanrei::engine {
namespace {

// Each letter is looked at by itself.
constexpr std::size_t most_pairs_of_state_and_letter = 1U << 14U;

// Where one or more of this letter lead, with all the marks that can be had on the way.
std::map<std::uint32_t, std::uint64_t> reach(const Automaton& automaton, std::uint32_t start, Letter letter) {
  std::map<std::uint32_t, std::uint64_t> reached;
  for (std::vector<std::pair<std::uint32_t, std::uint64_t>> pending{{start, 0}}; !pending.empty();) {
    const auto [state, marks] = pending.back();
    pending.pop_back();
    for (const Automaton::Edge& edge : automaton.states[state]) {
      if (!edge.guard.admits(letter)) continue;
      const auto [entry, is_new] = reached.try_emplace(edge.target);
      if (is_new || ((marks | edge.marks) & ~entry->second) != 0)
        pending.emplace_back(edge.target, entry->second |= marks | edge.marks);
    }
  }
  return reached;
}

}  // namespace

std::optional<Automaton> closed_under_stuttering(const Automaton& automaton, const Budget& budget) {
  const std::size_t atoms = automaton.atoms.size();
  if (atoms >= 16 || automaton.states.size() << atoms > most_pairs_of_state_and_letter) return std::nullopt;
  Automaton closed = automaton;
  const Letter all = (Letter{1} << atoms) - 1;
  for (Letter letter = 0; letter <= all; ++letter) {
    const Cube just{letter, all & ~letter};
    std::vector<std::map<std::uint32_t, std::uint64_t>> reached;
    for (std::uint32_t state = 0; state < automaton.states.size(); ++state) {
      budget.check();
      reached.push_back(reach(automaton, state, letter));
    }
    std::map<std::uint32_t, std::uint32_t> waiting_rooms;  // by the state that they lead to
    for (std::uint32_t state = 0; state < reached.size(); ++state) {
      for (const auto& [target, marks] : reached[state]) {
        closed.states[state].push_back({target, just, marks});
        if (reached[state].contains(state) || reached[target].contains(target)) continue;
        const auto [room, is_new] = waiting_rooms.try_emplace(target, closed.states.size());
        if (is_new) closed.states.push_back({{room->second, just, 0}, {target, just, 0}});
        closed.states[state].push_back({room->second, just, marks});
      }
    }
  }
  return simplified(std::move(closed), budget);
}

}  // namespace hanrei::engine

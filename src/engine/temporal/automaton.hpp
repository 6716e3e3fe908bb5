#pragma once

#include <optional>
#include <string>

#include "engine/temporal/formula.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

// A conjunction of atoms and negated atoms.
struct Cube {
  Letter present = 0;
  Letter absent = 0;

  [[nodiscard]] bool admits(Letter letter) const { return (present & ~letter) == 0 && (absent & letter) == 0; }
  [[nodiscard]] bool includes(Cube other) const {
    return (present & ~other.present) == 0 && (absent & ~other.absent) == 0;
  }
  [[nodiscard]] bool is_empty() const { return (present & absent) != 0; }
  friend Cube operator&(Cube a, Cube b) { return {a.present | b.present, a.absent | b.absent}; }
  friend auto operator<=>(const Cube&, const Cube&) = default;
};

// A generalised Büchi automaton with its marks on the edges. It starts in state 0, and accepts a run on which each
// of `all_marks` comes again and again.
struct Automaton {
  struct Edge {
    std::uint32_t target = 0;
    Cube guard;
    std::uint64_t marks = 0;

    friend auto operator<=>(const Edge&, const Edge&) = default;
  };

  std::vector<PredicateId> atoms;
  std::vector<std::vector<Edge>> states;
  std::uint64_t all_marks = 0;

  // Whatever follows is accepted.
  [[nodiscard]] bool is_sink(std::uint32_t state) const;
};

// For each state, whether it lies on a cycle that has all marks.
std::vector<bool> recurrent_states(const Automaton& automaton, const Budget& budget);
// The same language, without useless states and edges, and with bisimilar states merged.
Automaton simplified(Automaton automaton, const Budget& budget);
bool accepts(const Automaton& automaton, const LassoWord& word);
// Whatever follows these letters.
bool accepts_after(const Automaton& automaton, std::span<const Letter> letters);

// In the Hanoi Omega-Automata format, with a name for each atom.
std::string to_hoa(const Automaton& automaton, const std::string& name, std::span<const std::string> atoms);

}  // namespace hanrei::engine

#pragma once

#include "engine/finding.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// Some of a search's states, nearest first.
struct Candidates {
  std::vector<Key> keys;
  std::vector<std::size_t> level_ends;

  [[nodiscard]] std::size_t depth_of(std::size_t number) const {
    return std::ranges::upper_bound(level_ends, number) - level_ends.begin();
  }
  // Of the nearest that are chosen, the one with the least state.
  [[nodiscard]] std::optional<std::size_t> nearest(Expander& expander,
                                                   const std::function<bool(std::size_t)>& is_chosen) const;
};

// A question that no single state can answer, but only the graph of the steps between states. It is about goal 0.
class GraphQuestion {
 public:
  struct Answer {
    Cause::Form form;
    std::size_t candidate;
    std::vector<Edge> loop;
  };

  virtual ~GraphQuestion() = default;

  // Whether a violation among some of the states is one of the whole.
  [[nodiscard]] virtual bool can_be_asked_early() const = 0;
  [[nodiscard]] virtual bool concerns(StateView state) const = 0;
  // A violation, if there is one.
  virtual std::optional<Answer> ask(Workshop& workshop, const Candidates& candidates) const = 0;

  // Adds those of the keys that it concerns, as one more level.
  void gather(Workshop& workshop, std::span<const Keys> level, Candidates& candidates) const;
};

}  // namespace hanrei::engine

#include "engine/graph_question.hpp"

namespace hanrei::engine {

std::optional<std::size_t> Candidates::nearest(Expander& expander,
                                               const std::function<bool(std::size_t)>& is_chosen) const {
  std::optional<std::size_t> best;
  State least;
  for (std::size_t number = 0, end = keys.size(); number < end; ++number) {
    if (!is_chosen(number)) continue;
    end = level_ends[depth_of(number)];
    if (State state = expander.state_of(keys[number]); !best || state < least) {
      best = number;
      least = std::move(state);
    }
  }
  return best;
}

void GraphQuestion::gather(Workshop& workshop, std::span<const Keys> level, Candidates& candidates) const {
  std::vector<std::uint8_t> concerned;
  for (const Keys run : level) {
    concerned.resize(run.size());
    workshop.share_out(run, [&](Expander& expander, std::size_t first, Keys part) {
      for (std::size_t i = 0; i < part.size();) {
        for (StateView states = expander.packer.unpack(part.subspan(i)); !states.empty();
             states = states.subspan(expander.words)) {
          concerned[first + i++] = concerns(states.first(expander.words)) ? 1 : 0;
        }
      }
    });
    if (candidates.keys.size() + run.size() > candidates.keys.capacity())
      workshop.budget.require(2 * candidates.keys.size() * sizeof(Key));
    for (std::size_t i = 0; i < run.size(); ++i) {
      if (concerned[i] != 0) candidates.keys.push_back(run[i]);
    }
  }
  candidates.level_ends.push_back(candidates.keys.size());
}

}  // namespace hanrei::engine

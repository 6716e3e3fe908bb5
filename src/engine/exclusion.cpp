#include "engine/exclusion.hpp"

#include <fmt/format.h>

#include "engine/replay.hpp"

namespace hanrei::engine {

std::string exclusion_of(const Model& model, const Run& run, bool spares_last_state) {
  constexpr std::size_t most_steps_back = 64;
  constexpr std::size_t most_facts = 3;
  std::size_t end = run.steps.size();
  if (end > 0 && (run.steps.back().fault || (spares_last_state && end > 1))) --end;
  for (const bool takes_obscure : {false, true}) {
    for (std::size_t at = end; at > 0 && end - at < most_steps_back; --at) {
      const State& state = state_before(run, at);
      const std::vector<Fact> since_start = model.facts_that_differ(state, run.start);
      std::vector<std::string> chosen;
      for (const Fact& fact : model.facts_that_differ(state, state_before(run, at - 1))) {
        if (chosen.size() < most_facts && fact.is_obscure == takes_obscure && std::ranges::count(since_start, fact) > 0)
          chosen.push_back(fact.text);
      }
      if (!chosen.empty()) return fmt::format("{}", fmt::join(chosen, " && "));
    }
  }
  return {};
}

}  // namespace hanrei::engine

#include "notations/csp/machines/table.hpp"

#include <unordered_map>

#include "engine/refinement/bisimulation.hpp"

namespace hanrei::csp {

using engine::Arc;

void Table::Draft::make_termination_a_decision(Value skip) {
  const auto ends = [](Arc arc) { return arc.event == engine::tick; };
  const auto found = std::ranges::find_if(lts.arcs(), ends);
  if (found == lts.arcs().end()) return;
  const Arc last = *found;
  engine::Lts decided;
  std::vector<Arc> arcs;
  bool needs_skip = false;
  for (std::uint32_t state = 0; state < lts.size(); ++state) {
    arcs.assign(lts[state].begin(), lts[state].end());
    const bool has_choice = std::ranges::any_of(arcs, ends) && !std::ranges::all_of(arcs, ends);
    std::ranges::replace_if(arcs, ends, has_choice ? Arc{engine::tau, lts.size()} : last);
    needs_skip |= has_choice;
    decided.add_state(arcs);
  }
  if (needs_skip) {
    decided.add_state(arcs = {last});
    if (!terms.empty()) terms.push_back(skip);
    if (!faults.empty()) faults.emplace_back();
  }
  lts = std::move(decided);
}

// Hidden events count as visible here, so that a counterexample can still show them.
void Table::Draft::minimise(const Budget& budget) {
  if (!faults.empty()) return;
  std::vector<std::uint32_t> origins;
  lts = minimised(lts, engine::Equivalence::branching, budget, &origins);
  if (terms.empty()) return;
  std::vector<Value> kept(origins.size());
  std::ranges::transform(origins, kept.begin(), [&](std::uint32_t origin) { return terms[origin]; });
  terms = std::move(kept);
}

Table::Table(Draft draft) : terms_(std::move(draft.terms)), faults_(std::move(draft.faults)) {
  constexpr std::size_t most_dense_entries = std::size_t{1} << 20U;
  std::unordered_map<engine::Event, std::vector<std::uint32_t>> actions;
  std::vector<Arc> arcs;
  for (std::uint32_t state = 0; state < draft.lts.size(); ++state) {
    const std::span<const Arc> written = draft.lts[state];
    arcs.clear();
    for (std::size_t i = 0, repeats = 0; i < written.size(); ++i) {
      repeats = i > 0 && written[i].event == written[i - 1].event ? repeats + 1 : 0;
      std::vector<std::uint32_t>& alike = actions[written[i].event];
      if (repeats == alike.size()) {
        alike.push_back(events_.size());
        events_.push_back(written[i].event);
      }
      arcs.push_back({alike[repeats], written[i].target});
    }
    steps_.add_state(arcs);
  }
  if (std::size_t{size()} * action_count() > most_dense_entries) return;
  dense_.assign(std::size_t{size()} * action_count(), none);
  for (std::uint32_t state = 0; state < size(); ++state) {
    for (const auto [action, target] : from(state)) dense_[(std::size_t{action} * size()) + state] = target;
  }
}

}  // namespace hanrei::csp

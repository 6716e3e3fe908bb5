#include "engine/refinement/unfolding.hpp"

namespace hanrei::engine {

Unfolding::Unfolding(std::shared_ptr<const Process> process, const Budget& budget)
    : process_(std::move(process)),
      budget_(budget),
      explorer_(process_->model->explorer(Speed::fastest)),
      steps_(process_->model->state_words()) {
  states_.add(process_->model->initial_states().front());
}

void Unfolding::expand(std::uint32_t state) {
  if (state % 256 == 0) budget_.check();
  explorer_->expand(states_[state], steps_);
  if (!steps_.failures().empty()) throw Obstacle{steps_.failures()[0].label, steps_.failures()[0].fault};
  arcs_.clear();
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    const Event event = process_->events[static_cast<std::size_t>(steps_.label(step))];
    arcs_.push_back({is_internal(event) ? tau : event, states_.add(steps_.state(step))});
  }
}

std::span<const Arc> Unfolding::from(std::uint32_t state) {
  if (state >= rows_.size()) rows_.resize(states_.size());
  if (rows_[state] == 0) {
    expand(state);
    known_.add_state(arcs_);
    rows_[state] = known_.size();
  }
  return known_[rows_[state] - 1];
}

Lts Unfolding::whole() {
  Lts all;
  while (all.size() < states_.size()) {
    expand(all.size());
    all.add_state(arcs_);
  }
  return all;
}

Lts reachable_part(std::uint32_t start, const std::function<void(std::uint32_t, std::vector<Arc>&)>& arcs_of,
                   const Budget& budget, std::vector<std::uint32_t>* origins) {
  std::vector<std::uint32_t> old_numbers;
  std::vector<std::uint32_t> new_numbers;  // from one up
  const auto number_of = [&](std::uint32_t state) {
    if (state >= new_numbers.size()) new_numbers.resize(std::size_t{state} + 1);
    if (new_numbers[state] == 0) {
      old_numbers.push_back(state);
      new_numbers[state] = old_numbers.size();
    }
    return new_numbers[state] - 1;
  };
  number_of(start);
  Lts part;
  std::vector<Arc> arcs;
  while (part.size() < old_numbers.size()) {
    if (part.size() % 256 == 0) budget.check();
    arcs.clear();
    arcs_of(old_numbers[part.size()], arcs);
    for (Arc& arc : arcs) arc.target = number_of(arc.target);
    part.add_state(arcs);
  }
  if (origins != nullptr) *origins = std::move(old_numbers);
  return part;
}

}  // namespace hanrei::engine

#include "guarded/held_states.hpp"

#include <algorithm>

namespace hanrei::guarded {

bool HeldStates::add(std::uint32_t holder, engine::StateView state) {
  engine::State key(state.size() + 1, holder);
  std::ranges::copy(state, key.begin());
  const auto [entry, is_new] = numbers_.try_emplace(std::move(key), states_.size());
  if (is_new) states_.push_back(&entry->first);
  if (expanding_) arrivals_.emplace_back(entry->second, *expanding_);
  return is_new;
}

std::optional<HeldStates::Obstacle> HeldStates::follow(
    const std::function<bool(std::size_t, std::uint32_t, engine::StateView)>& expand) {
  constexpr std::size_t most_words = std::size_t{1} << 25U;
  std::vector<std::size_t> ending;
  for (std::size_t number = 0; number < states_.size(); ++number) {
    const engine::StateView key = *states_[number];
    if (states_.size() > std::min(most_states, most_words / key.size())) return Obstacle{0, engine::overlong_step};
    expanding_ = number;
    if (expand(number, static_cast<std::uint32_t>(key.back()), key.first(key.size() - 1))) ending.push_back(number);
  }
  std::ranges::sort(arrivals_);
  std::vector<bool> can_end(states_.size());
  while (!ending.empty()) {
    const std::size_t state = ending.back();
    ending.pop_back();
    if (can_end[state]) continue;
    can_end[state] = true;
    for (const auto& [target, source] :
         std::ranges::equal_range(arrivals_, state, {}, &std::pair<std::size_t, std::size_t>::first))
      ending.push_back(source);
  }
  const auto endless = std::ranges::find(can_end, false);
  if (endless == can_end.end()) return std::nullopt;
  return Obstacle{static_cast<std::size_t>(endless - can_end.begin()), endless_step};
}

}  // namespace hanrei::guarded

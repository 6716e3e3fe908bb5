#include "notations/eventb/checking/exploration.hpp"

namespace hanrei::eventb::concrete {

Exploration::Exploration(const Instance& instance, std::size_t most_states, std::size_t deep_states)
    : instance_(instance),
      compiler_(Compiler::within(*instance.compiler)),
      frame_(instance.universe->budget(), 4096),
      states_(instance.universe->budget()),
      is_windowed_(instance.is_windowed) {
  std::vector<Transition> transitions;
  transitions.reserve(instance.machine.events.size());
  for (const Event& event : instance.machine.events)
    transitions.emplace_back(*compiler_, instance, event, Manner{.is_lenient = true});
  for (std::vector<Word> start : instance.setups) {
    start.resize(instance.fields.size());
    expand(transitions.front(), start, size() + std::max<std::size_t>(most_states / instance.setups.size(), 1));
  }
  std::size_t next = 0;
  // An event with very many choices would take all the room, or all the time.
  for (Word work = 0; next < size() && size() < most_states && work < Word{2000} * static_cast<Word>(most_states);
       ++next) {
    for (const Transition& transition : std::span(transitions).subspan(1)) {
      expand(transition, state(next), std::min(most_states, size() + most_states / 8));
      work += steps_for_event - frame_.fuel;
    }
  }
  is_complete_ &= next == size();
  if (!is_complete_ && deep_states > 0) wander(size() + deep_states);
}

void Exploration::add(Items state) {
  const Word number = states_.intern(state);
  if (numbers_.empty() || number > numbers_.back()) numbers_.push_back(number);
}

std::optional<Items> Exploration::if_unreached(Items state) {
  const Word number = states_.intern(state);
  return numbers_.empty() || number > numbers_.back() ? std::optional(states_.items(number)) : std::nullopt;
}

void Exploration::expand(const Transition& transition, Items state, std::size_t most_states) {
  std::vector<Word> target;
  instance_.load(frame_, state);
  frame_.start(steps_for_event);
  const bool has_finished = transition.fire(frame_, [&] {
    target.assign(state.begin(), state.end());
    transition.apply(frame_, target);
    add(target);
    return size() <= most_states;
  });
  is_complete_ &= has_finished && frame_.gap != Gap::doubted;
  is_windowed_ |= frame_.gap == Gap::bounded;
}

void Exploration::wander(std::size_t most_states) {
  constexpr std::size_t length_of_walk = 150;
  std::vector<Transition> transitions;
  transitions.reserve(instance_.machine.events.size());
  for (const Event& event : instance_.machine.events)
    transitions.emplace_back(*compiler_, instance_, event, Manner{.is_lenient = true, .is_sampled = true});
  std::vector<Word> current;
  const auto take = [&](const Transition& transition) {
    instance_.load(frame_, current);
    frame_.start(steps_for_event / 100);
    bool has_moved = false;
    transition.fire(frame_, [&] {
      transition.apply(frame_, current);
      has_moved = true;
      return false;
    });
    if (has_moved) add(current);
    return has_moved;
  };
  for (std::size_t walk = 0; walk < most_states / 20 && size() < most_states; ++walk) {
    current = instance_.setups[frame_.random(instance_.setups.size())];
    current.resize(instance_.fields.size());
    if (walk % 2 == 1 && size() > 0) {
      std::ranges::copy(state(frame_.random(size())), current.begin());
    } else if (!take(transitions.front())) {
      continue;
    }
    for (std::size_t steps = 0, misses = 0; steps < length_of_walk && misses + 3 < 3 * transitions.size();) {
      const bool has_moved = take(transitions[1 + frame_.random(transitions.size() - 1)]);
      steps += has_moved ? 1 : 0;
      misses = has_moved ? 0 : misses + 1;
    }
  }
}

}  // namespace hanrei::eventb::concrete

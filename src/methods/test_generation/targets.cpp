#include "methods/test_generation/targets.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace hanrei::methods {
namespace {

using engine::Diagram;
using ArrowsByState = std::vector<std::vector<std::uint32_t>>;

constexpr std::size_t most_targets = 1'000'000;

ArrowsByState arrows_by_source(const Diagram& diagram) {
  ArrowsByState leaving(diagram.states.size());
  for (std::uint32_t arrow = 0; arrow < diagram.arrows.size(); ++arrow) {
    for (const std::uint32_t source : diagram.arrows[arrow].sources) {
      if (leaving[source].empty() || leaving[source].back() != arrow) leaving[source].push_back(arrow);
    }
  }
  return leaving;
}

std::vector<bool> connected_states(const Diagram& diagram, const ArrowsByState& leaving) {
  std::vector<bool> connected(diagram.states.size());
  for (std::vector<std::uint32_t> pending{diagram.initial}; !pending.empty();) {
    const std::uint32_t state = pending.back();
    pending.pop_back();
    if (connected[state]) continue;
    connected[state] = true;
    for (const std::uint32_t arrow : leaving[state]) pending.push_back(diagram.arrows[arrow].target);
  }
  return connected;
}

}  // namespace

Targets::Targets(std::span<const Diagram> diagrams, Criterion criterion, const Budget& budget) {
  for (const Diagram& diagram : diagrams) {
    const ArrowNumber first = firsts_.emplace_back(arrows_.size());
    for (const Diagram::Arrow& arrow : diagram.arrows) arrows_.push_back({&diagram, &arrow});
    if (diagram.is_environment) continue;
    const ArrowsByState leaving = arrows_by_source(diagram);
    const std::vector<bool> connected = connected_states(diagram, leaving);
    if (criterion == Criterion::states) {
      add_states(diagram, first, connected);
      continue;
    }
    for (ArrowNumber number = first; number < arrows_.size(); ++number) {
      budget.check();
      const Diagram::Arrow& arrow = *arrows_[number].arrow;
      if (arrow.sources.empty()) continue;
      const bool is_connected =
          std::ranges::any_of(arrow.sources, [&](std::uint32_t state) { return connected[state]; });
      arrows_[number].targets.push_back(add({&diagram, 0, number, no_arrow, is_connected}));
      if (criterion != Criterion::pairs) continue;
      for (const std::uint32_t next : leaving[arrow.target]) add({&diagram, 0, number, first + next, is_connected});
    }
    for (std::uint32_t state = 0; criterion == Criterion::pairs && state < leaving.size(); ++state) {
      for (std::uint32_t position = 0; position < leaving[state].size(); ++position)
        arrows_[first + leaving[state][position]].exits.emplace_back(state, position);
    }
  }
  reopen_all();
}

std::uint32_t Targets::add(const Entry& entry) {
  if (all_.size() == most_targets) {
    throw InputError({}, fmt::format("there are more than the limit of {} things to cover", with_commas(most_targets)),
                     "try --cover transitions, or --cover states");
  }
  all_.push_back(entry);
  return static_cast<std::uint32_t>(all_.size() - 1);
}

void Targets::add_states(const Diagram& diagram, ArrowNumber first, const std::vector<bool>& connected) {
  const auto first_state = static_cast<std::uint32_t>(all_.size());
  for (std::uint32_t state = 0; state < diagram.states.size(); ++state)
    add({&diagram, state, no_arrow, no_arrow, connected[state]});
  if (diagram.is_there_at_start) at_start_.push_back(first_state + diagram.initial);
  // Whoever takes an arrow has been in the initial state.
  for (ArrowEntry& entry : std::span(arrows_).subspan(first))
    entry.targets = {first_state + diagram.initial, first_state + entry.arrow->target};
}

bool Targets::has_hope() const {
  for (std::uint32_t target = 0; target < all_.size(); ++target) {
    if (is_open(target) && all_[target].is_connected) return true;
  }
  return false;
}

std::string Targets::text_of(ArrowNumber number) const {
  const auto& [diagram, arrow, targets, exits] = arrows_[number];
  return fmt::format("-> {{{}}} -> {}", single_line(arrow->label), diagram->states[arrow->target]);
}

std::vector<TestTarget> Targets::described() const {
  std::vector<TestTarget> targets;
  for (const auto& [diagram, state, first, second, is_connected] : all_) {
    if (first == no_arrow) {
      targets.push_back({fmt::format("{}: {}", diagram->name, diagram->states[state]), {}});
      continue;
    }
    targets.push_back({fmt::format("{}: {} {}{}", diagram->name, diagram->states[arrows_[first].arrow->sources.front()],
                                   text_of(first), second == no_arrow ? "" : " " + text_of(second)),
                       arrows_[second == no_arrow ? first : second].arrow->place});
  }
  return targets;
}

}  // namespace hanrei::methods

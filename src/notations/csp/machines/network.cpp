#include "notations/csp/machines/network.hpp"

#include <bit>

#include "engine/digraph.hpp"

namespace hanrei::csp {
namespace {

// By action: whether it lies on a cycle of the actions that are in use.
std::vector<bool> actions_on_cycles(const Table& table, const std::vector<std::uint32_t>& uses, const Budget& budget) {
  engine::Digraph graph(table.size());
  for (std::uint32_t state = 0; state < table.size(); ++state) {
    for (const auto [action, target] : table.from(state)) {
      if (uses[action] > 0) graph.add_edge(state, target);
    }
    graph.close(state);
  }
  const std::vector<std::uint32_t> cycles = find_components(graph, {}, budget).of_node;
  std::vector<bool> recurs(table.action_count());
  for (std::uint32_t state = 0; state < table.size(); ++state) {
    for (const auto [action, target] : table.from(state))
      recurs[action] = recurs[action] || cycles[state] == cycles[target];
  }
  return recurs;
}

}  // namespace

void Network::finish() {
  if (std::ranges::count(rules, engine::tick, &Rule::event) > 0) {
    Table::Draft ending;
    std::vector<engine::Arc> arcs{{engine::tick, 1}};
    ending.lts.add_state(arcs);
    ending.lts.add_state(arcs = {});
    for (Rule& rule : rules) {
      if (rule.event == engine::tick) rule.parts.push_back({static_cast<std::uint32_t>(components.size()), 0});
    }
    components.push_back({std::make_shared<const Table>(std::move(ending))});
  }
  for (Component& component : components) {
    const std::size_t bits = std::bit_width(component.table->size() - 1);
    if (bits == 0) continue;
    if ((state_bits % 64) + bits > 64) state_bits += 64 - (state_bits % 64);
    component.word = state_bits / 64;
    component.shift = state_bits % 64;
    component.mask = (engine::Word{1} << bits) - 1;
    state_bits += bits;
  }
}

// On a cycle of the whole, each component goes round a cycle of its own. So a rule is ruled out if one of its actions
// lies on no cycle of those that the remaining internal rules use.
std::vector<std::uint8_t> Network::rules_that_may_recur(const Budget& budget) const {
  std::vector<std::uint8_t> may_recur(rules.size());
  std::vector<std::vector<std::uint32_t>> uses(components.size());
  std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> members(components.size());  // rule, action
  std::vector<std::uint32_t> open;
  std::vector<bool> is_exempt(components.size());
  for (std::uint32_t number = 0; number < rules.size(); ++number) {
    if (!engine::is_internal(rules[number].event)) continue;
    may_recur[number] = 1;
    for (const std::uint32_t restarted : rules[number].restarts) is_exempt[restarted] = true;
    for (const auto [component, action] : rules[number].parts) {
      if (members[component].empty()) open.push_back(component);
      members[component].emplace_back(number, action);
      uses[component].resize(components[component].table->action_count());
      ++uses[component][action];
    }
  }
  for (std::size_t next = 0; next < open.size(); ++next) {
    const std::uint32_t component = open[next];
    if (is_exempt[component]) continue;
    const std::vector<bool> recurs = actions_on_cycles(*components[component].table, uses[component], budget);
    for (const auto& [number, own_action] : members[component]) {
      if (recurs[own_action] || std::exchange(may_recur[number], 0) == 0) continue;
      for (const auto [other, action] : rules[number].parts) {
        if (--uses[other][action] == 0 && other != component &&
            std::find(open.begin() + std::ptrdiff_t(next), open.end(), other) == open.end())
          open.push_back(other);
      }
    }
  }
  return may_recur;
}

}  // namespace hanrei::csp

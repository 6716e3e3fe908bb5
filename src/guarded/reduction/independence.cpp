#include "guarded/reduction/independence.hpp"

#include "engine/digraph.hpp"
#include "guarded/reduction/interference.hpp"

namespace hanrei::guarded {
namespace {

// A longer atomic sequence is taken to be dependent.
constexpr std::size_t most_locations_in_a_step = 512;

struct Outlook {
  Expr holds_if = 0;
  std::set<std::uint32_t> stops;  // where the process may be afterwards
};

Outlook outlook_from(Point start, const Program& program, const Survey& survey, Interference& interference) {
  const auto& locations = program.processes[start.process].locations;
  if (locations[start.location].steps.empty()) return {};
  Outlook outlook;
  Interference::Conditions conditions;
  std::vector<std::uint32_t> passed{start.location};
  std::set<std::uint32_t> held;
  for (std::size_t next = 0; next < passed.size(); ++next) {
    const Point point{start.process, passed[next]};
    interference.add_location(point, next == 0, conditions);
    if (conditions.are_impossible || passed.size() > most_locations_in_a_step) return {};
    for (const std::uint32_t number : survey.at(point).steps) {
      const StepFacts& step = survey.steps[number];
      for (auto to = static_cast<std::uint32_t>(step.moves.front().to.min); to <= step.moves.front().to.max; ++to) {
        const bool goes_on = step.step->holder && !locations[to].steps.empty();
        if (goes_on && held.insert(to).second) passed.push_back(to);
        if (!goes_on || !locations[to].never_blocks) outlook.stops.insert(to);
      }
    }
  }
  outlook.holds_if = interference.test_for(conditions);
  return outlook.holds_if.is(0) ? Outlook{} : outlook;
}

// The targets of the back edges of a depth-first search.
void mark_loop_heads(const engine::Digraph& graph, std::vector<Independence>& locations) {
  enum class Colour : std::uint8_t { unseen, open, done };
  std::vector<Colour> colours(graph.size());
  for (engine::Node root = 0; root < graph.size(); ++root) {
    if (colours[root] != Colour::unseen) continue;
    colours[root] = Colour::open;
    for (std::vector<std::pair<engine::Node, std::size_t>> path{{root, 0}}; !path.empty();) {
      auto& [node, next] = path.back();
      if (next == graph[node].size()) {
        colours[node] = Colour::done;
        path.pop_back();
      } else if (const engine::Node target = graph[node][next++]; colours[target] == Colour::open) {
        locations[target].heads_loop = true;
      } else if (colours[target] == Colour::unseen) {
        colours[target] = Colour::open;
        path.emplace_back(target, 0);
      }
    }
  }
}

}  // namespace

Independences find_independence(const Program& program, const Survey& survey, bool fair, const Budget& budget) {
  Interference interference(program, survey, fair);
  Independences all;
  for (std::uint32_t process = 0; process < program.processes.size(); ++process) {
    std::vector<Independence>& locations = all.emplace_back(survey.locations[process].size());
    // Whether the environment can wake the system is asked of each state, so its moves must not be hurried.
    if (program.processes[process].is_environment) continue;
    engine::Digraph graph(locations.size());
    for (std::uint32_t location = 0; location < locations.size(); ++location) {
      budget.check();
      const Outlook outlook = outlook_from({process, location}, program, survey, interference);
      locations[location].holds_if = outlook.holds_if;
      for (const std::uint32_t stop : outlook.stops) graph.add_edge(location, stop);
      graph.close(location);
    }
    mark_loop_heads(graph, locations);
    const engine::Components components = find_components(graph, {}, budget);
    for (std::size_t location = 0; location < locations.size(); ++location)
      locations[location].may_be_on_loop = components.has_cycle[components.of_node[location]];
  }
  return all;
}

}  // namespace hanrei::guarded

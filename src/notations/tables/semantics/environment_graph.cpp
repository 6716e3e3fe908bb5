#include "notations/tables/semantics/environment_graph.hpp"

#include <algorithm>
#include <ranges>

namespace hanrei::tables {
namespace {

constexpr std::size_t most_nodes = std::size_t{1} << 17U;
constexpr std::size_t most_edges = std::size_t{1} << 22U;
constexpr std::size_t largest_table = std::size_t{1} << 22U;

using Edges = std::vector<std::vector<std::size_t>>;  // by configuration

std::vector<bool> reachable(const Edges& edges, std::size_t start) {
  std::vector<bool> seen(edges.size());
  std::vector<std::size_t> open{start};
  seen[start] = true;
  while (!open.empty()) {
    const std::size_t from = open.back();
    open.pop_back();
    for (const std::size_t to : edges[from]) {
      if (!seen[to]) open.push_back(to);
      seen[to] = true;
    }
  }
  return seen;
}

class Exploration {
 public:
  Exploration(const TableModel& plain, const Process& process, EnvironmentGraph& graph, const Budget& budget)
      : alone_(alone(plain.system(), process), budget), graph_(graph), budget_(budget), edges_(graph.contexts) {
    for (const engine::State& state : plain.initial_states()) number_of(state_ = state);
  }

  // Every configuration is tried in every context, whether or not the system can bring that about.
  bool find_edges() {
    const auto explorer = alone_.explorer(engine::Speed::reference);
    engine::Successors steps(alone_.state_words());
    std::size_t edge_count = 0;
    for (std::size_t from = 0; from < graph_.configurations.size(); ++from) {
      if (graph_.configurations.size() * graph_.contexts > most_nodes || edge_count > most_edges) return false;
      for (std::size_t context = 0; context < graph_.contexts; ++context) {
        budget_.check();
        set_state(from, context);
        explorer->expand(state_, steps);
        if (!steps.failures().empty()) return false;
        std::vector<std::size_t>& targets = edges_[context].emplace_back();
        for (std::size_t step = 0; step < steps.size(); ++step) targets.push_back(number_of(steps.state(step)));
        edge_count += targets.size();
      }
    }
    graph_.marks.assign(explorer->marks().begin(), explorer->marks().end());
    return true;
  }

  bool find_classes() {
    const std::size_t size = graph_.configurations.size();
    std::vector<std::int32_t> class_of(graph_.contexts * size, -1);
    std::vector<std::vector<Class>> classes(graph_.contexts);
    for (std::size_t context = 0; context < graph_.contexts; ++context) {
      Edges backwards(size);
      for (std::size_t from = 0; from < size; ++from) {
        for (const std::size_t to : edges_[context][from]) backwards[to].push_back(from);
      }
      for (std::size_t first = 0; first < size; ++first) {
        if (class_of[(context * size) + first] >= 0) continue;
        budget_.check();
        Class found{first, reachable(edges_[context], first)};
        const std::vector<bool> behind = reachable(backwards, first);
        for (std::size_t other = 0; other < size; ++other) {
          if (found.ahead[other] && behind[other])
            class_of[(context * size) + other] = static_cast<std::int32_t>(classes[context].size());
          found.can_be_left |= found.ahead[other] && !behind[other];
        }
        classes[context].push_back(std::move(found));
        graph_.classes = std::max(graph_.classes, classes[context].size());
        if (graph_.contexts * graph_.classes * size > largest_table) return false;
      }
    }
    graph_.class_of = std::make_shared<std::vector<std::int32_t>>(std::move(class_of));
    tabulate(classes);
    return true;
  }

 private:
  struct Class {
    std::size_t first;
    std::vector<bool> ahead;
    bool can_be_left = false;
  };

  static System alone(const System& system, const Process& process) {
    return {.design = system.design,
            .variables = system.variables,
            .inputs = system.inputs,
            .processes = {process},
            .labels = system.labels};
  }

  std::size_t number_of(engine::StateView state) {
    std::vector<Integer> values;
    values.reserve(graph_.own.size());
    for (const auto& [variable, element] : graph_.own) values.push_back(alone_.read(state, variable, element));
    const auto [entry, is_new] = graph_.numbers.try_emplace(values, graph_.configurations.size());
    if (is_new) graph_.configurations.push_back(std::move(values));
    return entry->second;
  }

  void set_state(std::size_t configuration, std::size_t context) {
    for (std::size_t i = 0; i < graph_.own.size(); ++i) {
      alone_.write(state_, graph_.own[i].variable, graph_.own[i].element, graph_.configurations[configuration][i]);
    }
    for (const auto& [variable, element] : graph_.observed | std::views::reverse) {
      const Interval range = alone_.system().variables[variable].storage.range;
      alone_.write(state_, variable, element, range.min + static_cast<Integer>(context % range.size()));
      context /= range.size();
    }
  }

  void tabulate(const std::vector<std::vector<Class>>& classes) {
    const std::size_t size = graph_.configurations.size();
    std::vector<std::int32_t> reaches(graph_.contexts * graph_.classes * size);
    std::vector<std::int32_t> settles_at(reaches.size());
    for (std::size_t context = 0; context < graph_.contexts; ++context) {
      for (std::size_t number = 0; number < classes[context].size(); ++number) {
        const Class& from = classes[context][number];
        const std::size_t row = ((context * graph_.classes) + number) * size;
        std::ranges::copy(from.ahead, reaches.begin() + static_cast<std::ptrdiff_t>(row));
        for (const Class& to : classes[context]) {
          if (from.can_be_left && !to.can_be_left && from.ahead[to.first]) settles_at[row + to.first] = 1;
        }
      }
    }
    graph_.reaches = std::make_shared<std::vector<std::int32_t>>(std::move(reaches));
    graph_.settles_at = std::make_shared<std::vector<std::int32_t>>(std::move(settles_at));
  }

  TableModel alone_;
  EnvironmentGraph& graph_;
  const Budget& budget_;
  engine::State state_;
  std::vector<Edges> edges_;  // by context
};

}  // namespace

Expr EnvironmentGraph::context(const System& system) const {
  Expr number = 0;
  for (const auto& [variable, element] : observed) {
    const guarded::Variable& storage = system.variables[variable].storage;
    number = (number * static_cast<Integer>(storage.range.size())) + (load(storage, element) - storage.range.min);
  }
  return number;
}

std::optional<EnvironmentGraph> explore_environment(const TableModel& plain, const Process& process, const SlotSet& own,
                                                    const SlotSet& observed, const Budget& budget) {
  EnvironmentGraph graph{{own.begin(), own.end()}, {observed.begin(), observed.end()}};
  for (const Slot& slot : observed) {
    graph.contexts *= plain.system().variables[slot.variable].storage.range.size();
    if (graph.contexts > most_nodes) return std::nullopt;
  }
  Exploration exploration(plain, process, graph, budget);
  if (!exploration.find_edges() || !exploration.find_classes()) return std::nullopt;
  return graph;
}

}  // namespace hanrei::tables

#include "engine/temporal/automaton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "engine/digraph.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace hanrei::engine {
namespace {

using Edges = std::vector<Automaton::Edge>;

struct Structure {
  Components components;
  std::vector<bool> is_accepting;  // by component
  std::vector<bool> is_useful;     // it leads to an accepting one

  Structure(const Automaton& automaton, const Budget& budget) {
    Digraph graph(automaton.states.size());
    for (Node state = 0; state < graph.size(); ++state) {
      for (const Automaton::Edge& edge : automaton.states[state]) graph.add_edge(state, edge.target);
      graph.close(state);
    }
    components = find_components(graph, {}, budget);
    const auto& component = components.of_node;
    std::vector<std::uint64_t> marks(components.has_cycle.size());
    for (Node state = 0; state < graph.size(); ++state) {
      for (const Automaton::Edge& edge : automaton.states[state])
        marks[component[state]] |= component[state] == component[edge.target] ? edge.marks : 0;
    }
    for (std::size_t i = 0; i < marks.size(); ++i)
      is_accepting.push_back(components.has_cycle[i] && marks[i] == automaton.all_marks);
    is_useful = is_accepting;
    std::vector<Node> order(graph.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Node state) { return component[state]; });
    for (const Node state : order) {
      for (const Node target : graph[state]) {
        if (is_useful[component[target]]) is_useful[component[state]] = true;
      }
    }
  }
};

Edges without_redundant(Edges edges) {
  sort_unique(edges);
  Edges kept;
  for (const Automaton::Edge& edge : edges) {
    const auto outdoes = [&](const Automaton::Edge& other) {
      return other != edge && other.guard.includes(edge.guard) && (edge.marks & ~other.marks) == 0;
    };
    if (std::ranges::none_of(std::ranges::equal_range(edges, edge.target, {}, &Automaton::Edge::target), outdoes))
      kept.push_back(edge);
  }
  return kept;
}

Edges renumbered(Edges edges, const std::vector<std::uint32_t>& numbers) {
  for (Automaton::Edge& edge : edges) edge.target = numbers[edge.target];
  return without_redundant(std::move(edges));
}

std::vector<std::uint32_t> bisimilar_classes(const Automaton& automaton, const Budget& budget) {
  std::vector<std::uint32_t> classes(automaton.states.size());
  for (std::size_t count = 1;;) {
    std::map<std::pair<std::uint32_t, Edges>, std::uint32_t> signatures;
    std::vector<std::uint32_t> refined;
    for (std::size_t state = 0; state < classes.size(); ++state) {
      budget.check();
      refined.push_back(
          signatures.try_emplace({classes[state], renumbered(automaton.states[state], classes)}, signatures.size())
              .first->second);
    }
    classes = std::move(refined);
    if (signatures.size() == std::exchange(count, signatures.size())) return classes;
  }
}

// One state for each class that can be reached.
Automaton quotient(const Automaton& automaton, const std::vector<std::uint32_t>& classes) {
  Automaton result{automaton.atoms, {}, automaton.all_marks};
  std::map<std::uint32_t, std::uint32_t> numbers{{classes[0], 0}};
  std::vector<std::uint32_t> members{0};
  for (std::size_t next = 0; next < members.size(); ++next) {
    Edges edges = automaton.states[members[next]];
    for (Automaton::Edge& edge : edges) {
      const auto [entry, is_new] = numbers.try_emplace(classes[edge.target], members.size());
      if (is_new) members.push_back(edge.target);
      edge.target = entry->second;
    }
    result.states.push_back(without_redundant(std::move(edges)));
  }
  return result;
}

}  // namespace

bool Automaton::is_sink(std::uint32_t state) const {
  return std::ranges::count(states[state], Edge{state, {}, all_marks}) > 0;
}

std::vector<bool> recurrent_states(const Automaton& automaton, const Budget& budget) {
  const Structure structure(automaton, budget);
  std::vector<bool> recurrent;
  recurrent.reserve(structure.components.of_node.size());
  for (const std::uint32_t component : structure.components.of_node)
    recurrent.push_back(structure.is_accepting[component]);
  return recurrent;
}

Automaton simplified(Automaton automaton, const Budget& budget) {
  const Structure structure(automaton, budget);
  const auto& component = structure.components.of_node;
  for (std::size_t state = 0; state < automaton.states.size(); ++state) {
    Edges& edges = automaton.states[state];
    std::erase_if(edges, [&](const Automaton::Edge& edge) { return !structure.is_useful[component[edge.target]]; });
    // Marks count only on accepting cycles, and without the others more states are alike.
    for (Automaton::Edge& edge : edges) {
      if (component[state] != component[edge.target] || !structure.is_accepting[component[state]]) edge.marks = 0;
    }
  }
  return quotient(automaton, bisimilar_classes(automaton, budget));
}

bool accepts(const Automaton& automaton, const LassoWord& word) {
  Automaton runs{{}, {}, automaton.all_marks};
  std::vector<std::pair<std::size_t, std::uint32_t>> pairs{{0, 0}};
  std::map<std::pair<std::size_t, std::uint32_t>, std::uint32_t> numbers{{pairs.front(), 0}};
  for (std::size_t next = 0; next < pairs.size(); ++next) {
    const auto [position, state] = pairs[next];
    Edges& edges = runs.states.emplace_back();
    for (const Automaton::Edge& edge : automaton.states[state]) {
      if (!edge.guard.admits(word.letters[position])) continue;
      const auto [entry, is_new] = numbers.try_emplace({word.after(position), edge.target}, pairs.size());
      if (is_new) pairs.push_back(entry->first);
      edges.push_back({entry->second, {}, edge.marks});
    }
  }
  const Structure structure(runs, Budget());
  return structure.is_useful[structure.components.of_node[0]];
}

bool accepts_after(const Automaton& automaton, std::span<const Letter> letters) {
  std::set<std::uint32_t> states{0};
  for (const Letter letter : letters) {
    for (const std::uint32_t state : std::exchange(states, {})) {
      for (const Automaton::Edge& edge : automaton.states[state]) {
        if (edge.guard.admits(letter)) states.insert(edge.target);
      }
    }
  }
  return std::ranges::any_of(states, [&](std::uint32_t state) { return automaton.is_sink(state); });
}

std::string to_hoa(const Automaton& automaton, const std::string& name, std::span<const std::string> atoms) {
  const auto quoted = [](const std::string& text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
  };
  const auto bits_of = [](std::uint64_t mask, std::string_view prefix, std::string_view suffix = "") {
    std::vector<std::string> items;
    for (; mask != 0; mask &= mask - 1) items.push_back(fmt::format("{}{}{}", prefix, std::countr_zero(mask), suffix));
    return items;
  };
  const auto conjunction = [](const std::vector<std::string>& items) {
    return items.empty() ? "t" : fmt::format("{}", fmt::join(items, "&"));
  };
  std::string text = fmt::format("HOA: v1\nname: {}\nStates: {}\nStart: 0\nAP: {}", quoted(name),
                                 automaton.states.size(), atoms.size());
  for (const std::string& atom : atoms) text += " " + quoted(atom);
  text += fmt::format("\nAcceptance: {} {}\n--BODY--\n", std::bit_width(automaton.all_marks),
                      conjunction(bits_of(automaton.all_marks, "Inf(", ")")));
  for (std::size_t state = 0; state < automaton.states.size(); ++state) {
    text += fmt::format("State: {}\n", state);
    for (const auto& [target, guard, marks] : automaton.states[state]) {
      std::vector<std::string> literals = bits_of(guard.present, "");
      std::ranges::move(bits_of(guard.absent, "!"), std::back_inserter(literals));
      text += fmt::format("[{}] {} {{{}}}\n", conjunction(literals), target, fmt::join(bits_of(marks, ""), " "));
    }
  }
  return text + "--END--\n";
}

}  // namespace hanrei::engine

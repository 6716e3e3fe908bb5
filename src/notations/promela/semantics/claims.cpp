#include "notations/promela/semantics/claims.hpp"

#include <fmt/format.h>

namespace hanrei::promela {
namespace {

using engine::Cube;

struct Unsupported {
  Position at;
  std::string_view what;
};

// State 0 is the claim's start, and the last is the sink for its end and its failed assertions.
class ClaimAutomaton {
 public:
  ClaimAutomaton(const Graph& graph, Predicates& predicates, const Budget& budget)
      : graph_(graph),
        predicates_(predicates),
        budget_(budget),
        sink_(static_cast<std::uint32_t>(graph.locations.size() - 1)) {}

  engine::Automaton build() && {
    automaton_.all_marks = 1;
    for (std::uint32_t location = Graph::start; location < graph_.locations.size(); ++location) {
      automaton_.states.emplace_back();
      mark_ = graph_.locations[location].labels.is_accept ? 1 : 0;
      if (location == graph_.end) {
        add_edge(sink_, {});
      } else {
        add_edges(graph_.locations[location].choice, {}, 0);
      }
    }
    automaton_.states.push_back({{sink_, {}, 1}});
    return std::move(automaton_);
  }

 private:
  static constexpr Cube impossible{1, 1};
  static constexpr std::size_t longest_atomic = 100;

  Cube cube_of(const Term& condition, bool truth, const Token& start) {
    if (condition.form == Term::Form::constant) return (condition.value != 0) == truth ? Cube{} : impossible;
    if (condition.has(Term::Form::timeout)) throw Unsupported{start.at, "'timeout'"};
    const auto [predicate, is_positive] = predicates_.literal(condition);
    auto& atoms = automaton_.atoms;
    if (std::ranges::count(atoms, predicate) == 0) atoms.push_back(predicate);
    if (atoms.size() > engine::most_atoms) throw Unsupported{start.at, "more than 64 different conditions"};
    const engine::Letter bit = engine::Letter{1} << (std::ranges::find(atoms, predicate) - atoms.begin());
    return is_positive == truth ? Cube{bit, 0} : Cube{0, bit};
  }

  Cube blocked(const Choice& choice) {
    Cube cube;
    for_each_transition(choice, [&](std::uint32_t number) {
      const Transition& transition = graph_.transitions[number];
      cube = cube & (transition.is(Statement::Form::condition)
                         ? cube_of(transition.statement->terms[0], false, transition.start)
                         : impossible);
    });
    return cube;
  }

  void add_edge(std::uint32_t target, Cube guard) {
    budget_.check();
    if (!guard.is_empty()) automaton_.states.back().push_back({target, guard, mark_});
  }

  // An atomic sequence of the claim reads one state throughout, and the claim is lost if it blocks.
  void add_edges(const Choice& choice, Cube guard, std::size_t depth) {
    for (const Choice& part : choice.parts) {
      add_edges(part, guard, depth);
      if (choice.form == Choice::Form::first) guard = guard & blocked(part);
    }
    if (choice.form != Choice::Form::single || guard.is_empty()) return;
    const Transition& transition = graph_.transitions[choice.transition];
    if (depth == longest_atomic) throw Unsupported{transition.start.at, "a loop within 'atomic'"};
    if (transition.is(Statement::Form::assertion))
      add_edge(sink_, guard & cube_of(transition.statement->terms[0], false, transition.start));
    if (transition.is(Statement::Form::condition) || transition.is(Statement::Form::assertion)) {
      guard = guard & cube_of(transition.statement->terms[0], true, transition.start);
    } else if (transition.statement != nullptr && !transition.is(Statement::Form::otherwise) &&
               !transition.is(Statement::Form::print)) {
      throw Unsupported{transition.start.at, "a statement that changes the state"};
    }
    if (transition.target == graph_.end) {
      add_edge(sink_, guard);
      return;
    }
    if (transition.keeps_control) {
      add_edges(graph_.locations[transition.target].choice, guard, depth + 1);
    } else {
      add_edge(transition.target - Graph::start, guard);
    }
  }

  const Graph& graph_;
  Predicates& predicates_;
  const Budget& budget_;
  std::uint32_t sink_;
  std::uint64_t mark_ = 0;
  engine::Automaton automaton_;
};

}  // namespace

void read_claim(const Proctype& claim, Predicates& predicates, const Spec& spec, const Budget& budget,
                engine::Goal& goal) {
  const Graph graph = graph_of(claim, spec, budget);
  try {
    goal.claim = std::make_shared<const engine::Automaton>(ClaimAutomaton(graph, predicates, budget).build());
    goal.form = engine::Goal::Form::claim;
  } catch (const Unsupported& unsupported) {
    goal.reason = fmt::format("{} is not supported in a never claim ({})", unsupported.what,
                              spec.sources.line_of(unsupported.at));
  }
}

}  // namespace hanrei::promela

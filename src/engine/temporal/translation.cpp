#include "engine/temporal/translation.hpp"

#include <algorithm>
#include <set>

#include "engine/temporal/normal_form.hpp"

namespace hanrei::engine {
namespace {

using Id = NormalForms::Id;

constexpr std::size_t most_states = 1U << 14U;
constexpr std::size_t most_edges_of_a_state = 1U << 12U;
constexpr std::size_t most_promises = 64;

struct TooLarge {};

// One way to satisfy a formula: what must hold now, what must hold next, and which "until"s are put off.
struct Way {
  Cube now;
  std::vector<Id> next;  // sorted
  std::uint64_t promises = 0;

  [[nodiscard]] bool asks_no_more_than(const Way& other) const {
    return now.includes(other.now) && (promises & ~other.promises) == 0 && std::ranges::includes(other.next, next);
  }
};

using Ways = std::vector<Way>;

// The tableau of Couvreur (1999), with the pruning of Gastin and Oddoux (2001). A state is a set of formulas.
class Tableau {
 public:
  Tableau(const Formula& formula, const Budget& budget)
      : budget_(budget), automaton_{atoms_of(formula)}, forms_(automaton_.atoms) {
    state_for(obligations(forms_.add(formula)));
  }

  Automaton build() && {
    while (automaton_.states.size() < states_.size()) {
      Ways ways{{}};
      for (const Id formula : std::vector(states_[automaton_.states.size()])) ways = both(ways, ways_of(formula));
      std::vector<Automaton::Edge> edges;
      for (const Way& way : ways) edges.push_back({state_for(way.next), way.now, ~way.promises});
      automaton_.states.push_back(std::move(edges));
    }
    // There is always a mark, so that a cycle can be told to be of no use by taking its marks away.
    automaton_.all_marks = ~std::uint64_t{0} >> (most_promises - std::max<std::size_t>(1, promises_));
    for (auto& edges : automaton_.states) {
      for (Automaton::Edge& edge : edges) edge.marks &= automaton_.all_marks;
    }
    return std::move(automaton_);
  }

 private:
  std::uint32_t state_for(std::vector<Id> formulas) {
    // "a V b" asks for b now in any case.
    std::set<Id> covered;
    for (const Id formula : formulas) {
      if (forms_[formula].form != NormalForms::Form::release) continue;
      for (const Id part : obligations(forms_[formula].operands[1])) covered.insert(part);
    }
    std::erase_if(formulas, [&](Id formula) { return covered.contains(formula); });
    const auto [entry, is_new] = numbers_.try_emplace(formulas, states_.size());
    if (is_new) states_.push_back(std::move(formulas));
    if (states_.size() > most_states) throw TooLarge{};
    return entry->second;
  }

  [[nodiscard]] std::vector<Id> obligations(Id formula) const {
    if (formula == NormalForms::truth) return {};
    return forms_[formula].form == NormalForms::Form::conjunction ? forms_[formula].operands : std::vector{formula};
  }

  void add(Ways& ways, Way way) const {
    if (way.now.is_empty() || std::ranges::any_of(ways, [&](const Way& old) { return old.asks_no_more_than(way); }))
      return;
    budget_.check();
    std::erase_if(ways, [&](const Way& old) { return way.asks_no_more_than(old); });
    ways.push_back(std::move(way));
    if (ways.size() > most_edges_of_a_state) throw TooLarge{};
  }

  [[nodiscard]] Ways either(Ways a, const Ways& b) const {
    for (const Way& way : b) add(a, way);
    return a;
  }

  [[nodiscard]] Ways both(const Ways& a, const Ways& b) const {
    Ways ways;
    for (const Way& x : a) {
      for (const Way& y : b) {
        Way way{x.now & y.now, {}, x.promises | y.promises};
        std::ranges::set_union(x.next, y.next, std::back_inserter(way.next));
        add(ways, std::move(way));
      }
    }
    return ways;
  }

  const Ways& ways_of(Id formula) {
    if (const auto known = ways_.find(formula); known != ways_.end()) return known->second;
    const auto& [form, atom, operands] = forms_[formula];
    Ways ways;
    switch (form) {
      case NormalForms::Form::falsity: break;
      case NormalForms::Form::atom: ways = {{{Letter{1} << atom, 0}}}; break;
      case NormalForms::Form::negated_atom: ways = {{{0, Letter{1} << atom}}}; break;
      case NormalForms::Form::truth:
      case NormalForms::Form::conjunction:
        ways.emplace_back();
        for (const Id operand : operands) ways = both(ways, ways_of(operand));
        break;
      case NormalForms::Form::disjunction:
        for (const Id operand : operands) ways = either(std::move(ways), ways_of(operand));
        break;
      case NormalForms::Form::next: ways = {{{}, obligations(operands[0])}}; break;
      case NormalForms::Form::until: {
        if (promises_ == most_promises) throw TooLarge{};
        const Way later{{}, {formula}, std::uint64_t{1} << promises_++};
        ways = either(ways_of(operands[1]), both(ways_of(operands[0]), {later}));
        break;
      }
      case NormalForms::Form::release:
        ways = both(ways_of(operands[1]), either(ways_of(operands[0]), {Way{{}, {formula}}}));
        break;
    }
    return ways_[formula] = std::move(ways);
  }

  const Budget& budget_;
  Automaton automaton_;
  NormalForms forms_;
  std::vector<std::vector<Id>> states_;
  std::map<std::vector<Id>, std::uint32_t> numbers_;
  std::map<Id, Ways> ways_;
  std::size_t promises_ = 0;
};

}  // namespace

std::optional<Automaton> translate(const Formula& formula, const Budget& budget) {
  if (atoms_of(formula).size() > most_atoms) return std::nullopt;
  try {
    return simplified(Tableau(formula, budget).build(), budget);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace hanrei::engine

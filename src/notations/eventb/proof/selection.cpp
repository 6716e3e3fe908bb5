#include "notations/eventb/proof/selection.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "notations/eventb/proof/set_theory.hpp"

namespace hanrei::eventb {
namespace {

bool has_quantifier(const Formula& formula) {
  return formula->op == Op::for_all || formula->op == Op::exists ||
         std::ranges::any_of(formula->operands, has_quantifier);
}

bool holds_sets(const Type& type, bool is_inside = false) {
  if (type.is(Type::Kind::pair)) return holds_sets(type.left(), is_inside) || holds_sets(type.right(), is_inside);
  return type.is(Type::Kind::set) && (is_inside || holds_sets(type.element(), true));
}

using Mentions = std::vector<std::vector<Symbol>>;  // of each hypothesis

std::vector<bool> plain_ones(const Sequent& sequent, const Mentions& mentioned, const std::set<std::string>& in_goal) {
  std::vector<bool> is_selected(mentioned.size());
  std::set<std::string> reached = in_goal;
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const auto shared =
        std::ranges::count_if(mentioned[i], [&](const Symbol& symbol) { return in_goal.contains(symbol.name); });
    is_selected[i] = has_quantifier(sequent.hypotheses[i]) && 3 * shared >= 2 * std::ssize(mentioned[i]);
    if (!is_selected[i]) continue;
    for (const Symbol& symbol : mentioned[i]) reached.insert(symbol.name);
  }
  const auto is_costly = [&](const Symbol& symbol) {
    return holds_sets(symbol.type) && !reached.contains(symbol.name);
  };
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    if (!has_quantifier(sequent.hypotheses[i])) is_selected[i] = std::ranges::none_of(mentioned[i], is_costly);
  }
  return is_selected;
}

std::vector<bool> neighbours(const Sequent& sequent, const Mentions& mentioned, const std::set<std::string>& in_goal,
                             bool only_nearest) {
  std::set<std::string> reached = in_goal;
  const auto is_in_goal = [&](const Symbol& symbol) { return in_goal.contains(symbol.name); };
  const auto is_reached = [&](const Symbol& symbol) { return reached.contains(symbol.name); };
  const auto leads_on = [&](const Formula& hypothesis) { return !only_nearest || !has_quantifier(hypothesis); };
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const Formula& hypothesis = sequent.hypotheses[i];
    if (!leads_on(hypothesis) || std::ranges::none_of(mentioned[i], is_in_goal)) continue;
    // In `f ∈ A → B`, it is f that is spoken of.
    const bool types_another =
        hypothesis->op == Op::member && is_arrow(hypothesis->operands[1]->op) && !is_in_goal(mentioned[i].front());
    if (only_nearest && types_another) continue;
    for (const Symbol& symbol : mentioned[i]) reached.insert(symbol.name);
  }
  std::vector<bool> is_selected(mentioned.size());
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const Formula& hypothesis = sequent.hypotheses[i];
    is_selected[i] = hypothesis->op == Op::partition ? std::ranges::any_of(mentioned[i], is_reached)
                     : leads_on(hypothesis)          ? std::ranges::all_of(mentioned[i], is_reached)
                                                     : std::ranges::all_of(mentioned[i], is_in_goal);
  }
  return is_selected;
}

std::vector<Formula> split_goal(const Formula& goal, SetTheory& theory) {
  const Node& node = *goal;
  std::vector<Formula> parts;
  if (node.op == Op::conjunction) {
    for (const Formula& operand : node.operands)
      std::ranges::move(split_goal(operand, theory), std::back_inserter(parts));
  } else if (node.op == Op::for_all || node.op == Op::implication) {
    parts = split_goal(node.operands.back(), theory);
    for (Formula& part : parts) part = node.op == Op::for_all ? with_operands(goal, {part}) : implies(node[0], part);
  } else if (node.op == Op::equivalence) {
    parts = {implies(node[0], node[1]), implies(node[1], node[0])};
  } else if (node.op == Op::partition || (node.op == Op::member && is_arrow(node[1]->op)) ||
             (node.op == Op::equal && node[0]->type.is(Type::Kind::set))) {
    parts = split_goal(theory.expand(goal), theory);
  } else {
    parts = {goal};
  }
  return parts;
}

}  // namespace

bool speaks_of_size(const Formula& formula) {
  const Op op = formula->op;
  return op == Op::cardinality || op == Op::finite || op == Op::minimum || op == Op::maximum ||
         std::ranges::any_of(formula->operands, speaks_of_size);
}

bool is_pure_mathematics(const Formula& predicate) {
  const auto is_set_of_numbers = [](const Symbol& symbol) { return symbol.type == Type::set_of(Type::integer()); };
  if (predicate->op != Op::for_all || std::ranges::none_of(predicate->bound, is_set_of_numbers)) return false;
  bool has_carrier = false;
  for_each_node(predicate, [&](const Formula& part) {
    has_carrier |= part->op == Op::carrier || part->type.is(Type::Kind::carrier);
  });
  return !has_carrier && free_identifiers(predicate).empty();
}

std::vector<Formula> selected_hypotheses(const Sequent& sequent, Selection selection) {
  if (selection == Selection::all) return sequent.hypotheses;
  std::set<std::string> in_goal;
  for (const Symbol& symbol : free_identifiers(sequent.goal)) in_goal.insert(symbol.name);
  Mentions mentioned(sequent.hypotheses.size());
  std::ranges::transform(sequent.hypotheses, mentioned.begin(), free_identifiers);
  const std::vector<bool> is_selected = selection == Selection::plain
                                            ? plain_ones(sequent, mentioned, in_goal)
                                            : neighbours(sequent, mentioned, in_goal, selection == Selection::nearest);
  const bool needs_sizes = speaks_of_size(sequent.goal);
  std::vector<Formula> selected;
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const Formula& hypothesis = sequent.hypotheses[i];
    if (is_selected[i] && (needs_sizes || !speaks_of_size(hypothesis)) && !is_pure_mathematics(hypothesis))
      selected.push_back(hypothesis);
  }
  return selected;
}

Formula unfolded_goal(const Sequent& sequent) {
  constexpr std::size_t largest = 500;
  Formula goal = sequent.goal;
  for (const Formula& hypothesis : std::views::reverse(sequent.hypotheses)) {
    const Node& node = *hypothesis;
    if (node.op == Op::equal && node[0]->op == Op::identifier && holds_sets(node[0]->type) && size_of(goal) < largest)
      goal = substitute(goal, {{node[0]->name, node[1]}});
  }
  return goal;
}

std::vector<Formula> parts_of_goal(const Sequent& sequent) {
  SetTheory theory(sequent.hypotheses);
  return split_goal(sequent.goal, theory);
}

}  // namespace hanrei::eventb

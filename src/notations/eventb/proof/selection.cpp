#include "notations/eventb/proof/selection.hpp"

#include <algorithm>
#include <set>

#include "notations/eventb/proof/set_theory.hpp"

namespace hanrei::eventb {
namespace {

bool has_quantifier(const Formula& formula) {
  return formula->op == Op::for_all || formula->op == Op::exists ||
         std::ranges::any_of(formula->operands, has_quantifier);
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

std::vector<Formula> selected_hypotheses(const Sequent& sequent, Selection selection) {
  if (selection == Selection::all) return sequent.hypotheses;
  std::set<std::string> in_goal;
  for (const Symbol& symbol : free_identifiers(sequent.goal)) in_goal.insert(symbol.name);
  std::set<std::string> reached = in_goal;
  const auto is_in_goal = [&](const Symbol& symbol) { return in_goal.contains(symbol.name); };
  const auto is_reached = [&](const Symbol& symbol) { return reached.contains(symbol.name); };
  const auto leads_on = [&](const Formula& hypothesis) {
    return selection == Selection::near || !has_quantifier(hypothesis);
  };

  std::vector<std::vector<Symbol>> mentioned(sequent.hypotheses.size());
  std::ranges::transform(sequent.hypotheses, mentioned.begin(), free_identifiers);
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    if (!leads_on(sequent.hypotheses[i]) || std::ranges::none_of(mentioned[i], is_in_goal)) continue;
    // In `f ∈ A → B`, it is f that is spoken of.
    const bool only_types_another = sequent.hypotheses[i]->op == Op::member &&
                                    is_arrow(sequent.hypotheses[i]->operands[1]->op) &&
                                    !is_in_goal(mentioned[i].front());
    if (selection == Selection::nearest && only_types_another) continue;
    for (const Symbol& symbol : mentioned[i]) reached.insert(symbol.name);
  }
  const bool needs_sizes = speaks_of_size(sequent.goal);
  std::vector<Formula> selected;
  for (std::size_t i = 0; i < mentioned.size(); ++i) {
    const Formula& hypothesis = sequent.hypotheses[i];
    const bool is_selected = hypothesis->op == Op::partition ? std::ranges::any_of(mentioned[i], is_reached)
                             : leads_on(hypothesis)          ? std::ranges::all_of(mentioned[i], is_reached)
                                                             : std::ranges::all_of(mentioned[i], is_in_goal);
    if (is_selected && (needs_sizes || !speaks_of_size(hypothesis))) selected.push_back(hypothesis);
  }
  return selected;
}

std::vector<Formula> parts_of_goal(const Sequent& sequent) {
  SetTheory theory(sequent.hypotheses);
  return split_goal(sequent.goal, theory);
}

}  // namespace hanrei::eventb

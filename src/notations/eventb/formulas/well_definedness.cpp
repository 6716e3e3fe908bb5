#include <algorithm>

#include "notations/eventb/formulas/formula.hpp"

// The operator 𝓛 of Métayer and Voisin, "The Event-B Mathematical Language", 2009.
namespace hanrei::eventb {
namespace {

Formula is_inhabited(const Formula& set) { return make(Op::not_equal, {set, make_atom(Op::empty_set, set->type)}); }

Formula unused_integer(std::string name, const Formula& formula) {
  while (mentions(formula, name)) name += '0';
  return identifier({name, Type::integer()});
}

Formula has_extreme(const Formula& set, Op order) {
  const Formula bound = unused_integer("b", set);
  const Formula each = unused_integer("x", set);
  const Formula is_beyond = implies(make(Op::member, {each, set}), make(order, {bound, each}));
  const Formula is_bound = make_binder(Op::for_all, {{each->name, each->type}}, {is_beyond});
  return all_of({is_inhabited(set), make_binder(Op::exists, {{bound->name, bound->type}}, {is_bound})});
}

Formula can_be_applied(const Formula& function, const Formula& argument) {
  if (function->op >= Op::identity && function->op <= Op::predecessor) return make(Op::truth);
  const Type& pair = function->type.element();
  const Formula functions = make(Op::partial_functions, {whole_set(pair.left()), whole_set(pair.right())});
  return all_of({make(Op::member, {argument, make(Op::domain, {function})}), make(Op::member, {function, functions})});
}

Formula own_condition(const Node& node) {
  const auto is_natural = [](const Formula& value) { return make(Op::less_equal, {number(0), value}); };
  switch (node.op) {
    case Op::apply: return can_be_applied(node[0], node[1]);
    case Op::divide: return make(Op::not_equal, {node[1], number(0)});
    case Op::modulo: return all_of({is_natural(node[0]), make(Op::less, {number(0), node[1]})});
    case Op::power: return all_of({is_natural(node[0]), is_natural(node[1])});
    case Op::cardinality: return make(Op::finite, {node[0]});
    case Op::minimum: return has_extreme(node[0], Op::less_equal);
    case Op::maximum: return has_extreme(node[0], Op::greater_equal);
    case Op::intersection_of_all: return is_inhabited(node[0]);
    case Op::intersection_over: return make_binder(Op::exists, node.bound, {node[0]});
    default: return make(Op::truth);
  }
}

Formula all_once(const std::vector<Formula>& conditions) {
  constexpr std::size_t most_compared = 200;
  std::vector<Formula> kept;
  for (const Formula& condition : conjuncts(all_of(conditions))) {
    const auto is_it = [&](const Formula& earlier) { return same(earlier, condition); };
    if (kept.size() > most_compared || std::ranges::none_of(kept, is_it)) kept.push_back(condition);
  }
  return all_of(kept);
}

// Each operand need be defined only if those before it leave the result open. Halving keeps the result shallow.
Formula in_sequence(const std::vector<Formula>& operands, bool is_disjunction) {
  if (operands.size() == 1) return well_definedness(operands[0]);
  const auto middle = operands.begin() + std::ssize(operands) / 2;
  const std::vector<Formula> first(operands.begin(), middle);
  const Formula later = in_sequence({middle, operands.end()}, is_disjunction);
  return all_once({in_sequence(first, is_disjunction),
                   is_disjunction ? any_of({any_of(first), later}) : implies(all_of(first), later)});
}

}  // namespace

Formula well_definedness(const Formula& formula) {
  const Node& node = *formula;
  if (!node.bound.empty())
    return all_of({make_binder(Op::for_all, node.bound, {in_sequence(node.operands, false)}), own_condition(node)});
  if (node.op == Op::conjunction || node.op == Op::implication || node.op == Op::disjunction)
    return in_sequence(node.operands, node.op == Op::disjunction);
  std::vector<Formula> conditions(node.operands.size());
  std::ranges::transform(node.operands, conditions.begin(),
                         [](const Formula& operand) { return well_definedness(operand); });
  conditions.push_back(own_condition(node));
  return all_once(conditions);
}

Formula well_definedness(const Assignment& assignment) {
  std::vector<Formula> conditions;
  conditions.reserve(assignment.values.size());
  for (const Formula& value : assignment.values) conditions.push_back(well_definedness(value));
  std::vector<Symbol> next;
  for (const Symbol& target : assignment.targets) {
    if (mentions(conditions.front(), primed(target).name)) next.push_back(primed(target));
  }
  return make_binder(Op::for_all, std::move(next), {all_once(conditions)});
}

}  // namespace hanrei::eventb

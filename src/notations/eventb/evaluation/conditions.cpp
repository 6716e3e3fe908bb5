#include "notations/eventb/evaluation/conditions.hpp"

namespace hanrei::eventb::concrete {
namespace {

void add_denial(const Formula& predicate, std::vector<Formula>& conditions) {
  const Node& node = *predicate;
  if (node.op == Op::negation) {
    add_conditions(node[0], conditions);
  } else if (node.op == Op::implication) {
    add_conditions(node[0], conditions);
    add_denial(node[1], conditions);
  } else if (node.op == Op::disjunction) {
    for (const Formula& operand : node.operands) add_denial(operand, conditions);
  } else if (const Formula opposite = negated(predicate); opposite->op == Op::negation) {
    conditions.push_back(opposite);
  } else {
    add_conditions(opposite, conditions);
  }
}

// A partition is kept, after what it says about each set that is a bare name.
void add_partition(const Formula& partition, std::vector<Formula>& conditions) {
  const std::vector<Formula>& sets = partition->operands;
  Formula all;
  for (std::size_t i = 1; i < sets.size(); ++i) {
    if (sets[i]->op == Op::identifier) conditions.push_back(make(Op::subset, {sets[i], sets[0]}));
    if (sets[0]->op == Op::identifier && sets.size() < 200) all = all ? make(Op::set_union, {all, sets[i]}) : sets[i];
  }
  if (all) conditions.push_back(make(Op::equal, {sets[0], all}));
  conditions.push_back(partition);
}

Op mirrored(Op op) { return op == Op::less_equal ? Op::greater_equal : op == Op::greater_equal ? Op::less_equal : op; }

void isolate(const Formula& left, Op op, const Formula& right, const std::string& name,
             std::vector<Limitation>& found) {
  if (mentions(right, name)) {
    if (!mentions(left, name)) isolate(right, mirrored(op), left, name, found);
    return;
  }
  const Node& node = *left;
  if (node.op == Op::identifier && node.name == name) found.push_back({op, right});
  if (node.op == Op::minus) isolate(node[0], mirrored(op), make(Op::minus, {right}), name, found);
  if (node.op != Op::add && node.op != Op::subtract) return;
  if (!mentions(node[1], name)) {
    isolate(node[0], op, make(node.op == Op::add ? Op::subtract : Op::add, {right, node[1]}), name, found);
  } else if (!mentions(node[0], name)) {
    if (node.op == Op::add) isolate(node[1], op, make(Op::subtract, {right, node[0]}), name, found);
    if (node.op == Op::subtract) isolate(node[1], mirrored(op), make(Op::subtract, {node[0], right}), name, found);
  }
}

}  // namespace

void add_conditions(const Formula& predicate, std::vector<Formula>& conditions) {
  const Node& node = *predicate;
  if (node.op == Op::conjunction) {
    for (const Formula& operand : node.operands) add_conditions(operand, conditions);
  } else if (node.op == Op::negation) {
    add_denial(node[0], conditions);
  } else if (node.op == Op::partition) {
    add_partition(predicate, conditions);
  } else if ((node.op == Op::member || node.op == Op::equal) && node[0]->op == Op::maplet &&
             node[1]->op == (node.op == Op::member ? Op::product : Op::maplet)) {
    for (const std::size_t side : {0, 1})
      add_conditions(make(node.op, {(*node[0])[side], (*node[1])[side]}), conditions);
  } else if (node.op != Op::truth) {
    conditions.push_back(predicate);
  }
}

std::vector<Limitation> limitations(const Formula& condition, const std::string& name) {
  const Node& node = *condition;
  std::vector<Limitation> found;
  if (node.operands.size() != 2 || !node[0]->type.is(Type::Kind::integer)) return found;
  switch (node.op) {
    case Op::equal:
    case Op::less_equal:
    case Op::greater_equal: isolate(node[0], node.op, node[1], name, found); break;
    case Op::less: isolate(node[0], Op::less_equal, make(Op::subtract, {node[1], number(1)}), name, found); break;
    case Op::greater: isolate(node[0], Op::greater_equal, make(Op::add, {node[1], number(1)}), name, found); break;
    case Op::member:
      if (node[1]->op == Op::naturals || node[1]->op == Op::naturals1)
        isolate(node[0], Op::greater_equal, number(node[1]->op == Op::naturals ? 0 : 1), name, found);
      if (node[1]->op == Op::interval) {
        isolate(node[0], Op::greater_equal, (*node[1])[0], name, found);
        isolate(node[0], Op::less_equal, (*node[1])[1], name, found);
      }
      break;
    default: break;
  }
  return found;
}

}  // namespace hanrei::eventb::concrete

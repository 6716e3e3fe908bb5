#include "notations/eventb/evaluation/extent.hpp"

#include <algorithm>

namespace hanrei::eventb::concrete {
namespace {

bool limits_values(const Formula& condition, const std::string& name) {
  const Node& node = *condition;
  if (node.op == Op::equal) return mentions(node[0], name) != mentions(node[1], name);
  return (node.op == Op::member || node.op == Op::subset) && mentions(node[0], name) && is_listable(node[1]);
}

}  // namespace

bool is_finite_type(const Type& type) {
  if (type.is(Type::Kind::set)) return is_finite_type(type.element());
  if (type.is(Type::Kind::pair)) return is_finite_type(type.left()) && is_finite_type(type.right());
  return !type.is(Type::Kind::integer);
}

bool is_listable(const Formula& set) {
  const Node& node = *set;
  if (!node.type.is(Type::Kind::set) || is_finite_type(node.type)) return true;
  switch (node.op) {
    case Op::integers:
    case Op::naturals:
    case Op::naturals1:
    case Op::identity:
    case Op::first_projection:
    case Op::second_projection:
    case Op::successor:
    case Op::predecessor: return false;
    case Op::apply: return true;
    case Op::set_intersection:
    case Op::domain_restriction: return is_listable(node[0]) || is_listable(node[1]);
    case Op::set_difference:
    case Op::range_restriction:
    case Op::range_subtraction:
    case Op::forward_composition: return is_listable(node[0]);
    case Op::domain_subtraction:
    case Op::backward_composition: return is_listable(node[1]);
    case Op::image: return is_listable(node[0]) || is_listable(node[1]);
    case Op::comprehension:
    case Op::lambda:
    case Op::union_over:
    case Op::intersection_over: {
      const std::vector<Formula> conditions = conjuncts(node[0]);
      return is_listable(node[1]) && std::ranges::all_of(node.bound, [&](const Symbol& symbol) {
               return is_finite_type(symbol.type) ||
                      std::ranges::any_of(conditions, [&](const Formula& c) { return limits_values(c, symbol.name); });
             });
    }
    default: return std::ranges::all_of(node.operands, is_listable);
  }
}

bool is_described(const Formula& set) {
  switch (set->op) {
    case Op::interval:
    case Op::product:
    case Op::comprehension:
    case Op::lambda:
    case Op::identity:
    case Op::first_projection:
    case Op::second_projection: return true;
    case Op::set_union:
    case Op::set_intersection:
    case Op::set_difference: return std::ranges::any_of(set->operands, is_described);
    default: return is_space(set->op) || !is_listable(set);
  }
}

bool is_surely_infinite(const Formula& set) {
  const Node& node = *set;
  const auto is_inhabited = [](const Formula& part) {
    return part->op == Op::extension || is_whole_set(part) || is_surely_infinite(part);
  };
  switch (node.op) {
    case Op::integers:
    case Op::naturals:
    case Op::naturals1:
    case Op::successor:
    case Op::predecessor: return true;
    case Op::identity:
    case Op::first_projection:
    case Op::second_projection: return !is_finite_type(node.type);
    case Op::power_set:
    case Op::power_set1:
    case Op::converse:
    case Op::set_union: return std::ranges::any_of(node.operands, is_surely_infinite);
    case Op::set_difference:
      return is_surely_infinite(node[0]) && (node[1]->op == Op::extension || node[1]->op == Op::interval ||
                                             node[1]->op == Op::identifier || node[1]->op == Op::empty_set);
    case Op::product:
      return std::ranges::any_of(node.operands, is_surely_infinite) && std::ranges::all_of(node.operands, is_inhabited);
    default: return false;
  }
}

bool may_be_undefined(const Formula& formula) {
  switch (formula->op) {
    case Op::apply:
    case Op::minimum:
    case Op::maximum:
    case Op::divide:
    case Op::modulo:
    case Op::power:
    case Op::intersection_of_all:
    case Op::intersection_over: return true;
    default: return std::ranges::any_of(formula->operands, may_be_undefined);
  }
}

}  // namespace hanrei::eventb::concrete

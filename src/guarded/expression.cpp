#include "guarded/expression.hpp"

#include <algorithm>
#include <cassert>

namespace hanrei::guarded {
namespace {

constexpr Interval truth_values{0, 1};

Expr as_truth(const Expr& value) {
  return truth_values.contains(value->range) ? value : binary(Operator::not_equal, value, 0);
}

Expr junction(Form form, const std::vector<Expr>& conditions) {
  const Integer decisive = form == Form::conjunction ? 0 : 1;
  Node node{.form = form, .range = truth_values};
  for (const Expr& condition : conditions) {
    const Expr truth = as_truth(condition);
    if (truth.is(1 - decisive)) continue;
    if (truth->form == form) {
      node.operands.insert(node.operands.end(), truth->operands.begin(), truth->operands.end());
    } else {
      node.operands.push_back(truth);
    }
    if (truth.is(decisive)) {
      node.range = {decisive, decisive};
      break;
    }
  }
  if (node.operands.empty()) return 1 - decisive;
  return node.operands.size() == 1 ? node.operands.front() : Expr(std::move(node));
}

Expr with_operands(const Expr& old, const std::vector<Expr>& operands) {
  switch (old->form) {
    case Form::load: return Expr(Node{.form = Form::load, .operands = operands, .range = old->range, .id = old->id});
    case Form::lookup: return lookup(old->table, operands[0]);
    case Form::within: return within(operands[0], old->bounds, FaultId{old->id});
    case Form::binary: return binary(old->op, operands[0], operands[1]);
    case Form::conjunction:
    case Form::disjunction: return junction(old->form, operands);
    case Form::conditional: return conditional(operands[0], operands[1], operands[2]);
    default: return old;
  }
}

}  // namespace

Expr::Expr(Integer constant) {
  // Most leaves are small numbers, and a large table has hundreds of thousands of them.
  constexpr Interval shared{0, 255};
  static const std::vector<Expr> small = [&] {
    std::vector<Expr> numbers;
    for (Integer number = shared.min; number <= shared.max; ++number)
      numbers.emplace_back(Node{.range = {number, number}});
    return numbers;
  }();
  *this = shared.contains(constant) ? small[constant] : Expr(Node{.range = {constant, constant}});
}

Expr::Expr(Local local) : Expr(Node{.form = Form::local, .range = local.range, .id = local.id}) {}

Expr::Expr(Node node) {
  constexpr std::uint64_t immense = std::uint64_t{1} << 40U;
  node.may_fail |= node.checked;
  for (const Expr& operand : node.operands) {
    node.may_fail |= operand->may_fail;
    node.size = std::min(immense, node.size + operand->size);
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  if (node.range.min == node.range.max && !node.may_fail) node = Node{.range = node.range};
  node_ = std::make_shared<const Node>(std::move(node));
}

Expr load(const Variable& variable, const Expr& index) {
  assert((Interval{0, Integer{variable.length} - 1}.contains(index->range)));
  return Expr(Node{.form = Form::load, .operands = {index}, .range = variable.range, .id = variable.id});
}

Expr lookup(const LookupTable& table, const Expr& index) {
  assert((Interval{0, std::ssize(*table) - 1}.contains(index->range)));
  const auto [min, max] = std::ranges::minmax(std::span(*table).subspan(index->range.min, index->range.size()));
  return Expr(Node{.form = Form::lookup, .operands = {index}, .range = {min, max}, .table = table});
}

Expr within(const Expr& value, Interval bounds, FaultId fault) {
  if (bounds.contains(value->range)) return value;
  const auto clamped = [&](Integer end) { return std::clamp(end, bounds.min, bounds.max); };
  return Expr(Node{.form = Form::within,
                   .operands = {value},
                   .range = {clamped(value->range.min), clamped(value->range.max)},
                   .id = static_cast<std::uint32_t>(fault),
                   .bounds = bounds,
                   .checked = true});
}

Expr binary(Operator op, const Expr& left, const Expr& right) {
  const bool is_shift = op == Operator::shift_left || op == Operator::shift_right;
  Expr second = is_shift ? within(right, {0, 62}, integer_overflow) : right;
  if (const auto a = left.constant(), b = second.constant(); a && b) {
    if (const auto value = calculate(op, *a, *b)) return *value;
  }
  if (second.is(0) && (op == Operator::add || op == Operator::subtract || is_shift)) return left;
  if (second.is(1) && (op == Operator::multiply || op == Operator::divide)) return left;
  if (left.is(0) && op == Operator::add) return second;
  if (op == Operator::remainder && left->range.min >= 0 && left->range.max < second->range.min && !second->may_fail) {
    return left;
  }
  const auto [range, may_overflow] = estimate(op, left->range, second->range);
  return Expr(Node{.form = Form::binary,
                   .op = op,
                   .operands = {left, second},
                   .range = range,
                   .checked = may_overflow,
                   .may_fail = is_division(op) && second->range.contains(0)});
}

Expr all_of(const std::vector<Expr>& conditions) { return junction(Form::conjunction, conditions); }
Expr any_of(const std::vector<Expr>& conditions) { return junction(Form::disjunction, conditions); }

Expr negation(const Expr& condition) {
  if (condition->form == Form::binary && is_comparison(condition->op)) {
    return binary(opposite(condition->op), condition->operands[0], condition->operands[1]);
  }
  if (condition->form != Form::conjunction && condition->form != Form::disjunction) return equal(condition, 0);
  std::vector<Expr> negated;
  std::ranges::transform(condition->operands, std::back_inserter(negated), negation);
  return condition->form == Form::conjunction ? any_of(negated) : all_of(negated);
}

Expr conditional(const Expr& condition, const Expr& then, const Expr& otherwise) {
  if (const auto known = condition.constant()) return *known != 0 ? then : otherwise;
  const Interval range{std::min(then->range.min, otherwise->range.min),
                       std::max(then->range.max, otherwise->range.max)};
  return Expr(Node{.form = Form::conditional, .operands = {condition, then, otherwise}, .range = range});
}

Expr idle() { return Expr(Node{.form = Form::idle, .range = truth_values}); }

void for_each_part(const Expr& expression, const std::function<void(const Expr&)>& visit) {
  for (const Expr& operand : expression->operands) for_each_part(operand, visit);
  visit(expression);
}

Expr rewrite(const Expr& expression, const std::function<Expr(const Expr&)>& replace) {
  std::vector<Expr> operands;
  bool changed = false;
  for (const Expr& operand : expression->operands) {
    operands.push_back(rewrite(operand, replace));
    changed |= operands.back().operator->() != operand.operator->();
  }
  const Expr rebuilt = changed ? with_operands(expression, operands) : expression;
  const bool is_leaf = expression->form == Form::local || expression->form == Form::load;
  return is_leaf && !rebuilt.constant() ? replace(rebuilt) : rebuilt;
}

std::optional<Integer> evaluate(const Expr& expression, const std::function<Integer(const Node&, Integer)>& read) {
  const Node& node = *expression.operator->();
  if (node.form == Form::constant) return node.range.min;
  if (node.operands.empty()) return read(node, 0);
  auto first = evaluate(node.operands[0], read);
  if (!first) return std::nullopt;
  switch (node.form) {
    case Form::load: return read(node, *first);
    case Form::lookup: return (*node.table)[*first];
    case Form::within: return node.bounds.contains(*first) ? first : std::nullopt;
    case Form::conditional: return evaluate(node.operands[*first != 0 ? 1 : 2], read);
    case Form::binary: {
      const auto second = evaluate(node.operands[1], read);
      return second ? calculate(node.op, *first, *second) : std::nullopt;
    }
    default: break;
  }
  const Integer undecided = node.form == Form::conjunction ? 1 : 0;
  for (std::size_t i = 1; i < node.operands.size() && first == undecided; ++i) first = evaluate(node.operands[i], read);
  return first;
}

}  // namespace hanrei::guarded

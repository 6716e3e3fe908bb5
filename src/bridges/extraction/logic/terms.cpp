#include "bridges/extraction/logic/terms.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace hanrei::extraction {
namespace {

// Sums and products of numbers below this cannot overflow.
constexpr std::int64_t largest_folded = std::int64_t{1} << 31U;

constexpr std::array comparisons{Op::falsity, Op::less,      Op::equal,         Op::less_equal,
                                 Op::greater, Op::not_equal, Op::greater_equal, Op::truth};

std::optional<std::int64_t> small_value_of(const Formula& term) {
  const auto value = value_of(term);
  return value && std::abs(*value) <= largest_folded ? value : std::nullopt;
}

bool accumulate(const Formula& term, std::int64_t factor, Linear& sum) {
  if (std::abs(factor) > largest_folded || std::abs(sum.constant) > largest_folded * largest_folded / 2) return false;
  const eventb::Node& node = *term;
  if (const auto value = small_value_of(term)) {
    sum.constant += factor * *value;
    return true;
  }
  if (node.op == Op::minus) return accumulate(node[0], -factor, sum);
  if (node.op == Op::add || node.op == Op::subtract)
    return accumulate(node[0], factor, sum) && accumulate(node[1], node.op == Op::add ? factor : -factor, sum);
  for (std::size_t side = 0; node.op == Op::multiply && side < 2; ++side) {
    if (const auto value = small_value_of(node[side])) return accumulate(node[1 - side], factor * *value, sum);
  }
  const std::string text = to_text(term);
  sum.factors[text] += factor;
  if (sum.factors[text] == 0) sum.factors.erase(text);
  return true;
}

Formula sum_of(Op op, const Formula& a, const Formula& b) {
  const Op other = op == Op::add ? Op::subtract : Op::add;
  const auto right = small_value_of(b);
  if (right == 0) return a;
  if (b->op == Op::minus) return build(other, {a, b->operands[0]});
  if (value_of(a) == 0) return op == Op::add ? b : build(Op::minus, {b});
  Formula whole = make(op, {a, b});
  if (const auto sum = difference_of(whole, number(0)); sum && sum->factors.empty()) return number(sum->constant);
  if (a->op == other && same(a->operands[1], b)) return a->operands[0];
  const auto inner = a->op == Op::add || a->op == Op::subtract ? small_value_of(a->operands[1]) : std::nullopt;
  if (!inner || !right) return whole;
  return build(Op::add,
               {a->operands[0], number((a->op == Op::add ? *inner : -*inner) + (op == Op::add ? *right : -*right))});
}

Formula product_of(Op op, const Formula& a, const Formula& b) {
  const auto left = small_value_of(a);
  const auto right = small_value_of(b);
  if (right == 1 || left == 0) return a;
  if (op == Op::divide) return left && right && *right != 0 ? number(*left / *right) : nullptr;
  if (left == 1 || right == 0) return b;
  return left && right ? number(*left * *right) : nullptr;
}

Formula compared(Op op, const Formula& a, const Formula& b) {
  const unsigned signs = signs_of(op);
  const auto sign_bit = [](auto order) { return order < 0 ? 1U : order == 0 ? 2U : 4U; };
  const auto left = value_of(a);
  const auto right = value_of(b);
  if (left && right) return truth((signs & sign_bit(*left <=> *right)) != 0);
  if (const auto gap = difference_of(a, b); gap && gap->factors.empty())
    return truth((signs & sign_bit(gap->constant)) != 0);
  if (left) return comparison_of(mirrored(signs), b, a);
  if (right == 0 && a->op == Op::subtract) return build(op, a->operands);
  if (right != 0 || a->op != Op::cardinality) return nullptr;
  const Formula empty = is_empty(a->operands[0]);
  return any_of({(signs & 2U) != 0 ? empty : truth(false), (signs & 4U) != 0 ? opposite(empty) : truth(false)});
}

Formula emptiness_of(const eventb::Node& set) {
  switch (set.op) {
    case Op::extension: return truth(false);
    case Op::set_union:
    case Op::overriding: return all_of({is_empty(set[0]), is_empty(set[1])});
    case Op::domain:
    case Op::range: return is_empty(set[0]);
    case Op::image:
      return is_single(set[1]) ? build(Op::not_member, {set[1]->operands[0], build(Op::domain, {set[0]})}) : nullptr;
    default: return nullptr;
  }
}

bool is_literal(const Formula& term) {
  return is_constant(term) || term->op == Op::true_value || term->op == Op::false_value || term->op == Op::empty_set;
}

Formula equality_of(const Formula& a, const Formula& b) {
  if (same(a, b)) return truth(true);
  if (is_literal(a)) return is_literal(b) ? truth(false) : build(Op::equal, {b, a});
  if (b->op == Op::empty_set) return emptiness_of(*a);
  if (a->op == Op::bool_of && is_literal(b)) return b->op == Op::true_value ? a->operands[0] : opposite(a->operands[0]);
  if (a->op != b->op || (a->op != Op::maplet && !(is_single(a) && is_single(b)))) return nullptr;
  Formulas parts(a->operands.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = build(Op::equal, {a->operands[i], b->operands[i]});
  return all_of(parts);
}

Formula membership_of(const Formula& x, const eventb::Node& set) {
  const auto in = [&](const Formula& part) { return build(Op::member, {x, part}); };
  switch (set.op) {
    case Op::empty_set: return truth(false);
    case Op::extension: {
      if (set.operands.size() > 1 && !is_constant(x) && std::ranges::all_of(set.operands, is_constant)) return nullptr;
      Formulas cases;
      for (const Formula& member : set.operands) cases.push_back(build(Op::equal, {x, member}));
      return any_of(cases);
    }
    case Op::set_union: return any_of({in(set[0]), in(set[1])});
    case Op::set_difference: return all_of({in(set[0]), opposite(in(set[1]))});
    case Op::image:
      return is_single(set[1]) ? build(Op::member, {make(Op::maplet, {set[1]->operands[0], x}), set[0]}) : nullptr;
    case Op::comprehension:
      return set.bound.size() == 1 && set[1]->name == set.bound[0].name ? rewritten(set[0], {{set[1]->name, x}})
                                                                        : nullptr;
    default: return nullptr;
  }
}

Formula domain_of(const Formula& relation) {
  const eventb::Node& node = *relation;
  if (node.op == Op::empty_set) return no_members(node.type.element().left());
  if (is_point(relation)) return singleton(node[0]->operands[0]);
  if (node.op == Op::overriding || node.op == Op::set_union)
    return build(Op::set_union, {build(Op::domain, {node[0]}), build(Op::domain, {node[1]})});
  if (node.op == Op::domain_subtraction) return build(Op::set_difference, {build(Op::domain, {node[1]}), node[0]});
  return nullptr;
}

Formula application_of(const Formula& function, const Formula& x) {
  const eventb::Node& node = *function;
  if (x->op == Op::maplet && (node.op == Op::first_projection || node.op == Op::second_projection))
    return x->operands[node.op == Op::first_projection ? 0 : 1];
  if (is_point(function)) return node[0]->operands[1];
  if (node.op == Op::domain_subtraction) return build(Op::apply, {node[1], x});
  if (node.op != Op::overriding || !is_point(node[1])) return nullptr;
  const eventb::Node& pair = *node[1]->operands[0];
  const Op is_there = build(Op::equal, {pair[0], x})->op;
  return is_there == Op::truth ? pair[1] : is_there == Op::falsity ? build(Op::apply, {node[0], x}) : nullptr;
}

Formula overriding_of(const Formula& old, const Formula& change) {
  if (old->op == Op::empty_set) return change;
  if (change->op == Op::empty_set) return old;
  if (!is_point(change)) return nullptr;
  const eventb::Node& pair = *change->operands[0];
  const auto is_at_key = [&](const Formula& set) {
    return is_point(set) && same(set->operands[0]->operands[0], pair[0]);
  };
  if (is_at_key(old)) return change;
  if (old->op == Op::overriding && is_at_key(old->operands[1]))
    return build(Op::overriding, {old->operands[0], change});
  return pair[1]->op == Op::apply && same(pair[1]->operands[0], old) && same(pair[1]->operands[1], pair[0]) ? old
                                                                                                            : nullptr;
}

Formula union_of(const Formula& a, const Formula& b) {
  if (a->op == Op::empty_set || same(a, b)) return b;
  if (b->op == Op::empty_set) return a;
  if (a->op == Op::set_difference && same(a->operands[1], b)) return build(Op::set_union, {a->operands[0], b});
  if (a->op != Op::extension || b->op != Op::extension) return nullptr;
  Formulas members = a->operands;
  for (const Formula& member : b->operands) {
    if (!contains_formula(members, member)) members.push_back(member);
  }
  return make(Op::extension, members);
}

Formula set_operation(Op op, const Formula& a, const Formula& b) {
  const bool is_a_empty = a->op == Op::empty_set;
  const bool is_b_empty = b->op == Op::empty_set;
  const auto none = [&] { return no_members(make(op, {a, b})->type.element()); };
  switch (op) {
    case Op::set_difference: return is_a_empty || same(a, b) ? none() : is_b_empty ? a : nullptr;
    case Op::domain_subtraction: return is_a_empty || is_b_empty ? b : nullptr;
    case Op::product:
      if (is_single(a) && is_single(b)) return point(a->operands[0], b->operands[0]);
      [[fallthrough]];
    default: return is_a_empty || is_b_empty ? none() : nullptr;
  }
}

Formula unary_operation(Op op, const Formula& a) {
  switch (op) {
    case Op::negation: return opposite(a);
    case Op::minus: return a->op == Op::minus ? a->operands[0] : value_of(a) == 0 ? a : nullptr;
    case Op::domain: return domain_of(a);
    case Op::range: return a->op == Op::empty_set ? no_members(a->type.element().right()) : nullptr;
    case Op::cardinality: return a->op == Op::empty_set ? number(0) : is_single(a) ? number(1) : nullptr;
    case Op::finite: return a->op == Op::empty_set || a->op == Op::extension ? truth(true) : nullptr;
    case Op::bool_of:
      if (a->op == Op::truth || a->op == Op::falsity)
        return make(a->op == Op::truth ? Op::true_value : Op::false_value);
      return a->op == Op::equal && a->operands[1]->op == Op::true_value ? a->operands[0] : nullptr;
    default: return nullptr;
  }
}

// Null if there is nothing to work out.
Formula worked_out(Op op, const Formulas& operands) {
  if (op == Op::conjunction) return all_of(operands);
  if (op == Op::disjunction) return any_of(operands);
  if (operands.size() == 1) return unary_operation(op, operands[0]);
  if (operands.size() != 2) return nullptr;
  const Formula& a = operands[0];
  const Formula& b = operands[1];
  if (op >= Op::equal && op <= Op::greater_equal && a->type.is(Type::Kind::integer)) return compared(op, a, b);
  switch (op) {
    case Op::implication: return b->op == Op::falsity ? opposite(a) : implies(a, b);
    case Op::equal: return equality_of(a, b);
    case Op::not_equal: return opposite(build(Op::equal, operands));
    case Op::member: return membership_of(a, *b);
    case Op::not_member: return opposite(build(Op::member, operands));
    case Op::subset:
      if (a->op == Op::empty_set || same(a, b)) return truth(true);
      return is_single(a) ? build(Op::member, {a->operands[0], b}) : nullptr;
    case Op::add:
    case Op::subtract: return sum_of(op, a, b);
    case Op::multiply:
    case Op::divide: return product_of(op, a, b);
    case Op::apply: return application_of(a, b);
    case Op::overriding: return overriding_of(a, b);
    case Op::set_union: return union_of(a, b);
    case Op::set_difference:
    case Op::set_intersection:
    case Op::domain_subtraction:
    case Op::product:
    case Op::image: return set_operation(op, a, b);
    default: return nullptr;
  }
}

Formula with_parts(const Formula& formula, const std::function<Formula(const Formula&)>& change) {
  if (formula->operands.empty()) return formula;
  Formulas operands = formula->operands;
  for (Formula& operand : operands) operand = change(operand);
  if (formula->op == Op::comprehension) return set_where(formula->bound, operands[0], operands[1]);
  return formula->bound.empty() ? build(formula->op, operands) : make_binder(formula->op, formula->bound, operands);
}

Formula rebuilt(const Formula& formula) { return with_parts(formula, rebuilt); }

Formula projected(Op projection, const Formula& pair, const Type& side) {
  return build(Op::apply, {make_atom(projection, Type::relation(pair->type, side)), pair});
}

}  // namespace

Formula build(Op op, Formulas operands) {
  if (Formula simpler = worked_out(op, operands)) return simpler;
  return make(op, std::move(operands));
}

Formula opposite(const Formula& predicate) {
  const eventb::Node& node = *predicate;
  if (node.op == Op::conjunction || node.op == Op::disjunction) {
    Formulas parts(node.operands.size());
    std::ranges::transform(node.operands, parts.begin(), opposite);
    return node.op == Op::conjunction ? any_of(parts) : all_of(parts);
  }
  if (node.op == Op::implication) return all_of({node[0], opposite(node[1])});
  if (node.op == Op::for_all) return make_binder(Op::exists, node.bound, {opposite(node[0])});
  if (node.op == Op::exists) {
    const Formulas parts = conjuncts(node[0]);
    return make_binder(Op::for_all, node.bound,
                       {build(Op::implication, {parts[0], opposite(all_of({parts.begin() + 1, parts.end()}))})});
  }
  if (node.op == Op::equal && (node[1]->op == Op::true_value || node[1]->op == Op::false_value))
    return make(Op::equal, {node[0], make(node[1]->op == Op::true_value ? Op::false_value : Op::true_value)});
  return negated(predicate);
}

Formula rewritten(const Formula& formula, const eventb::Substitution& substitution) {
  const Formula changed = substitute(formula, substitution);
  return changed == formula ? formula : rebuilt(changed);
}

Formula replaced(const Formula& formula, const Formula& from, const Formula& to) {
  if (same(formula, from)) return to;
  return with_parts(formula, [&](const Formula& part) { return replaced(part, from, to); });
}

Formula first_of(const Formula& pair) { return projected(Op::first_projection, pair, pair->type.left()); }
Formula second_of(const Formula& pair) { return projected(Op::second_projection, pair, pair->type.right()); }

Formula set_where(const std::vector<Symbol>& bound, const Formula& condition, const Formula& value) {
  if (condition->op == Op::falsity) return no_members(value->type);
  const auto is_free_in_set = [&](const Symbol& symbol) { return mentions(condition->operands[1], symbol.name); };
  if (condition->op == Op::member && same(condition->operands[0], value) && std::ranges::none_of(bound, is_free_in_set))
    return condition->operands[1];
  return make_binder(Op::comprehension, bound, {condition, value});
}

bool has_integers(const Type& type) {
  if (type.is(Type::Kind::pair)) return has_integers(type.left()) || has_integers(type.right());
  return type.is(Type::Kind::set) ? has_integers(type.element()) : type.is(Type::Kind::integer);
}

bool has_operator(const Formula& formula, Op op) {
  return formula->op == op ||
         std::ranges::any_of(formula->operands, [&](const Formula& part) { return has_operator(part, op); });
}

bool contains_formula(const Formulas& formulas, const Formula& one) {
  return std::ranges::any_of(formulas, [&](const Formula& other) { return same(other, one); });
}

std::optional<Linear> difference_of(const Formula& a, const Formula& b) {
  Linear sum;
  return accumulate(a, 1, sum) && accumulate(b, -1, sum) ? std::optional(sum) : std::nullopt;
}

std::optional<std::int64_t> value_of(const Formula& term) {
  if (term->op == Op::number) return parse_integer(term->name);
  const auto size = term->op == Op::minus ? value_of(term->operands[0]) : std::nullopt;
  return size ? std::optional(-*size) : std::nullopt;
}

unsigned signs_of(Op comparison) { return std::ranges::find(comparisons, comparison) - comparisons.begin(); }

Formula comparison_of(unsigned signs, const Formula& a, const Formula& b) {
  return signs == 0 || signs == 7 ? truth(signs == 7) : build(comparisons[signs], {a, b});
}

}  // namespace hanrei::extraction

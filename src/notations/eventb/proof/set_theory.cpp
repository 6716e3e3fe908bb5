#include "notations/eventb/proof/set_theory.hpp"

#include <algorithm>

namespace hanrei::eventb {
namespace {

Formula related(const Formula& x, const Formula& y, const Formula& relation) {
  return is_in(make(Op::maplet, {x, y}), relation);
}
Formula applied(const Formula& function, const Formula& x) { return make(Op::apply, {function, x}); }
Formula defined_at(const Formula& x, const Formula& relation) { return is_in(x, make(Op::domain, {relation})); }
Formula included(const Formula& part, const Formula& whole) { return make(Op::subset, {part, whole}); }
bool is_singleton(const Formula& set) { return set->op == Op::extension && set->operands.size() == 1; }

Formula projected(const Formula& pair, bool first) {
  if (pair->op == Op::maplet) return pair->operands[first ? 0 : 1];
  const Type type = Type::relation(pair->type, first ? pair->type.left() : pair->type.right());
  return applied(make_atom(first ? Op::first_projection : Op::second_projection, type), pair);
}

void match_lambda(const Formula& pattern, const Formula& value, Substitution& values) {
  if (pattern->op == Op::identifier) {
    values[pattern->name] = value;
  } else {
    match_lambda(pattern->operands[0], first_of(value), values);
    match_lambda(pattern->operands[1], second_of(value), values);
  }
}

Formula at_argument(const Node& lambda, const Formula& part, const Formula& argument) {
  Substitution values;
  match_lambda(lambda[1]->operands[0], argument, values);
  return substitute(part, values);
}

Formula any_equal(const Formula& element, const Node& extension, Formula (*part)(const Formula&) = nullptr) {
  std::vector<Formula> options;
  options.reserve(extension.operands.size());
  for (const Formula& item : extension.operands)
    options.push_back(equals(element, part == nullptr ? item : part(item)));
  return any_of(options);
}

// Halving keeps a long table shallow.
SetTheory::Cases look_up_in(const Node& extension, const Formula& x) {
  const std::vector<Formula>& items = extension.operands;
  if (items.size() == 1) return {second_of(items[0])};
  const auto middle = items.begin() + (items.size() > 32 ? std::ssize(items) / 2 : 1);
  const Formula front = make(Op::extension, {items.begin(), middle});
  return {applied(front, x), defined_at(x, front), applied(make(Op::extension, {middle, items.end()}), x)};
}

}  // namespace

Formula is_in(const Formula& element, const Formula& set) { return make(Op::member, {element, set}); }
Formula equals(const Formula& left, const Formula& right) { return make(Op::equal, {left, right}); }
Formula is_empty(const Formula& set) { return equals(set, make_atom(Op::empty_set, set->type)); }
Formula first_of(const Formula& pair) { return projected(pair, true); }
Formula second_of(const Formula& pair) { return projected(pair, false); }

SetTheory::SetTheory(std::span<const Formula> hypotheses) {
  for (const Formula& hypothesis : hypotheses) {
    const Node& node = *hypothesis;
    if (node.operands.size() != 2 || node[0]->op != Op::identifier) continue;
    if (node.op == Op::member && is_arrow(node[1]->op) && traits_of(node[1]->op).is_function) {
      functions_[node[0]->name] |= traits_of(node[1]->op).is_total && is_whole_set(node[1]->operands[0]);
    } else if ((node.op == Op::equal || node.op == Op::subset) && node[1]->type.is_relation() && is_function(node[1])) {
      functions_.emplace(node[0]->name, false);
    }
  }
}

bool SetTheory::is_function_on_whole_type(const std::string& name) const {
  return functions_.contains(name) && functions_.at(name);
}

bool SetTheory::is_function(const Formula& relation) const {
  const Node& node = *relation;
  switch (node.op) {
    case Op::identifier: return functions_.contains(node.name);
    case Op::empty_set:
    case Op::identity:
    case Op::first_projection:
    case Op::second_projection:
    case Op::successor:
    case Op::predecessor:
    case Op::lambda: return true;
    case Op::extension: return is_singleton(relation);
    case Op::product: return is_singleton(node[1]);
    case Op::domain_restriction:
    case Op::domain_subtraction: return is_function(node[1]);
    case Op::range_restriction:
    case Op::range_subtraction:
    case Op::set_intersection:
    case Op::set_difference: return is_function(node[0]);
    case Op::overriding:
    case Op::forward_composition:
    case Op::backward_composition: return is_function(node[0]) && is_function(node[1]);
    default: return false;
  }
}

std::optional<SetTheory::Cases> SetTheory::cases_of(const Formula& expression) const {
  if (expression->op != Op::apply) return std::nullopt;
  const Formula& function = expression->operands[0];
  const Formula& x = expression->operands[1];
  const Node& f = *function;
  const auto within = [](std::optional<Cases> cases, const auto& wrap) {
    if (cases) cases->then = wrap(cases->then);
    if (cases && cases->otherwise) cases->otherwise = wrap(cases->otherwise);
    return cases;
  };
  switch (f.op) {
    case Op::identity: return Cases{x};
    case Op::successor: return Cases{make(Op::add, {x, number(1)})};
    case Op::predecessor: return Cases{make(Op::subtract, {x, number(1)})};
    case Op::first_projection:
    case Op::second_projection: {
      const auto part = [&](const Formula& pair) { return projected(pair, f.op == Op::first_projection); };
      return x->op == Op::maplet ? Cases{part(x)} : within(cases_of(x), part);
    }
    case Op::lambda: return Cases{at_argument(f, f[1]->operands[1], x)};
    case Op::extension: return look_up_in(f, x);
    case Op::overriding:
    case Op::set_union: return Cases{applied(f[1], x), defined_at(x, f[1]), applied(f[0], x)};
    case Op::domain_restriction:
    case Op::domain_subtraction: return Cases{applied(f[1], x)};
    case Op::apply: return within(cases_of(function), [&](const Formula& inner) { return applied(inner, x); });
    default: break;
  }
  if (!is_function(function)) return std::nullopt;
  switch (f.op) {
    case Op::product: return Cases{f[1]->operands[0]};
    case Op::range_restriction:
    case Op::range_subtraction:
    case Op::set_intersection:
    case Op::set_difference: return Cases{applied(f[0], x)};
    case Op::forward_composition: return Cases{applied(f[1], applied(f[0], x))};
    case Op::backward_composition: return Cases{applied(f[0], applied(f[1], x))};
    default: return std::nullopt;
  }
}

Formula SetTheory::fresh(const Type& type) {
  if (!type.is(Type::Kind::pair)) return identifier({"?" + std::to_string(++names_), type});
  const Formula left = fresh(type.left());
  return make(Op::maplet, {left, fresh(type.right())});
}

Formula SetTheory::for_all(const Type& type, const std::function<Formula(const Formula&)>& body) {
  const Formula value = fresh(type);
  return make_binder(Op::for_all, free_identifiers(value), {body(value)});
}

Formula SetTheory::exists(const Type& type, const std::function<Formula(const Formula&)>& body) {
  const Formula value = fresh(type);
  return make_binder(Op::exists, free_identifiers(value), {body(value)});
}

Formula SetTheory::for_each(const Formula& set, const std::function<Formula(const Formula&)>& body) {
  if (set->op == Op::set_union) return all_of({for_each(set->operands[0], body), for_each(set->operands[1], body)});
  if (set->op != Op::extension)
    return for_all(set->type.element(), [&](const Formula& x) { return implies(is_in(x, set), body(x)); });
  std::vector<Formula> parts(set->operands.size());
  std::ranges::transform(set->operands, parts.begin(), body);
  return all_of(parts);
}

Node SetTheory::opened(const Formula& binder) {
  Node node{binder->op, binder->type};
  Substitution values;
  for (const Symbol& symbol : binder->bound) {
    values[symbol.name] = fresh(symbol.type);
    std::ranges::move(free_identifiers(values[symbol.name]), std::back_inserter(node.bound));
  }
  for (const Formula& operand : binder->operands) node.operands.push_back(substitute(operand, values));
  return node;
}

Formula SetTheory::expand(const Formula& predicate) {
  const Node& node = *predicate;
  switch (node.op) {
    case Op::not_equal:
    case Op::not_member:
    case Op::not_subset:
    case Op::not_proper_subset: return make(Op::negation, {negated(predicate)});
    case Op::proper_subset: return all_of({included(node[0], node[1]), negated(included(node[1], node[0]))});
    case Op::subset:
      if (is_whole_set(node[1]) || same(node[0], node[1])) return make(Op::truth);
      return for_each(node[0], [&](const Formula& x) { return is_in(x, node[1]); });
    case Op::equal: return expand_equation(node[0], node[1]);
    case Op::member: return is_whole_set(node[1]) ? make(Op::truth) : in_set(node[0], node[1]);
    case Op::partition: return expand_partition(node);
    default: return nullptr;
  }
}

Formula SetTheory::expand_equation(const Formula& left, const Formula& right) {
  if (same(left, right)) return make(Op::truth);
  if (left->type.is(Type::Kind::pair))
    return all_of({equals(first_of(left), first_of(right)), equals(second_of(left), second_of(right))});
  if (!left->type.is(Type::Kind::set)) return nullptr;
  if (right->op == Op::empty_set) return negated(is_inhabited(left));
  if (left->op == Op::empty_set) return negated(is_inhabited(right));
  return all_of({included(left, right), included(right, left)});
}

Formula SetTheory::expand_partition(const Node& partition) {
  const std::span parts = std::span(partition.operands).subspan(1);
  std::vector<Formula> facts{for_each(partition[0], [&](const Formula& x) {
    std::vector<Formula> places(parts.size());
    std::ranges::transform(parts, places.begin(), [&](const Formula& part) { return is_in(x, part); });
    return any_of(places);
  })};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    facts.push_back(included(parts[i], partition[0]));
    for (std::size_t j = 0; j < i; ++j)
      facts.push_back(for_each(parts[i], [&](const Formula& x) { return negated(is_in(x, parts[j])); }));
  }
  return all_of(facts);
}

// A solver cannot think of a set, so for sets of sets it is told when there is one.
Formula SetTheory::is_inhabited(const Formula& set) {
  const Node& node = *set;
  if (node.op == Op::power_set || node.op == Op::extension || is_whole_set(set)) return make(Op::truth);
  if (node.op == Op::power_set1) return is_inhabited(node[0]);
  if (node.op == Op::interval) return at_most(node[0], node[1]);
  if (is_arrow(node.op)) {
    const ArrowTraits arrow = traits_of(node.op);
    if (!arrow.is_total && !arrow.is_surjective) return make(Op::truth);
    if (!arrow.is_injective && !arrow.is_surjective) return implies(is_inhabited(node[0]), is_inhabited(node[1]));
  }
  return exists(set->type.element(), [&](const Formula& x) { return is_in(x, set); });
}

Formula SetTheory::in_set(const Formula& element, const Formula& set) {
  const Node& node = *set;
  const auto in = [&](std::size_t operand) { return is_in(element, node[operand]); };
  if (is_arrow(node.op)) return in_arrow(element, node);
  if (!node.bound.empty()) return in_binder(element, set);
  switch (node.op) {
    case Op::identifier: return is_function(set) ? in_relation(first_of(element), second_of(element), set) : nullptr;
    case Op::apply: {
      const std::optional<Cases> cases = cases_of(set);
      if (!cases) return nullptr;
      if (!cases->condition) return is_in(element, cases->then);
      return any_of({all_of({cases->condition, is_in(element, cases->then)}),
                     all_of({negated(cases->condition), is_in(element, cases->otherwise)})});
    }
    case Op::empty_set: return make(Op::falsity);
    case Op::naturals: return at_most(number(0), element);
    case Op::naturals1: return at_most(number(1), element);
    case Op::interval: return all_of({at_most(node[0], element), at_most(element, node[1])});
    case Op::extension: return any_equal(element, node);
    case Op::power_set: return included(element, node[0]);
    case Op::power_set1: return all_of({included(element, node[0]), is_inhabited(element)});
    case Op::set_union: return any_of({in(0), in(1)});
    case Op::set_intersection: return all_of({in(0), in(1)});
    case Op::set_difference: return all_of({in(0), negated(in(1))});
    case Op::union_of_all:
      return negated(for_each(node[0], [&](const Formula& part) { return negated(is_in(element, part)); }));
    case Op::intersection_of_all: return for_each(node[0], [&](const Formula& part) { return is_in(element, part); });
    case Op::domain: return in_domain(element, node[0]);
    case Op::range:
      return exists(node[0]->type.element().left(), [&](const Formula& x) { return related(x, element, node[0]); });
    case Op::image:
      return exists(node[1]->type.element(),
                    [&](const Formula& x) { return all_of({is_in(x, node[1]), related(x, element, node[0])}); });
    default: return in_relation(first_of(element), second_of(element), set);
  }
}

Formula SetTheory::in_relation(const Formula& x, const Formula& y, const Formula& relation) {
  const Node& node = *relation;
  const auto through = [&](const Formula& first, const Formula& second) {
    return exists(first->type.element().right(),
                  [&](const Formula& z) { return all_of({related(x, z, first), related(z, y, second)}); });
  };
  switch (node.op) {
    case Op::converse: return related(y, x, node[0]);
    case Op::product: return all_of({is_in(x, node[0]), is_in(y, node[1])});
    case Op::domain_restriction: return all_of({is_in(x, node[0]), related(x, y, node[1])});
    case Op::domain_subtraction: return all_of({negated(is_in(x, node[0])), related(x, y, node[1])});
    case Op::range_restriction: return all_of({related(x, y, node[0]), is_in(y, node[1])});
    case Op::range_subtraction: return all_of({related(x, y, node[0]), negated(is_in(y, node[1]))});
    case Op::forward_composition: return through(node[0], node[1]);
    case Op::backward_composition: return through(node[1], node[0]);
    case Op::direct_product: return all_of({related(x, first_of(y), node[0]), related(x, second_of(y), node[1])});
    case Op::parallel_product:
      return all_of({related(first_of(x), first_of(y), node[0]), related(second_of(x), second_of(y), node[1])});
    default: break;
  }
  if (is_function(relation)) return all_of({defined_at(x, relation), equals(y, applied(relation, x))});
  // Only overriding is left.
  return any_of({related(x, y, node[1]), all_of({negated(defined_at(x, node[1])), related(x, y, node[0])})});
}

Formula SetTheory::in_domain(const Formula& x, const Formula& relation) {
  const Node& node = *relation;
  if (node.op >= Op::identity && node.op <= Op::predecessor) return make(Op::truth);
  if (node.op == Op::identifier && is_function(relation))
    return is_function_on_whole_type(node.name) ? make(Op::truth) : nullptr;
  switch (node.op) {
    case Op::extension: return any_equal(x, node, first_of);
    case Op::lambda: return at_argument(node, node[0], x);
    case Op::overriding:
    case Op::set_union: return any_of({defined_at(x, node[0]), defined_at(x, node[1])});
    case Op::domain_restriction: return all_of({is_in(x, node[0]), defined_at(x, node[1])});
    case Op::domain_subtraction: return all_of({negated(is_in(x, node[0])), defined_at(x, node[1])});
    default: return exists(relation->type.element().right(), [&](const Formula& y) { return related(x, y, relation); });
  }
}

Formula SetTheory::in_binder(const Formula& element, const Formula& set) {
  const Node node = opened(set);
  if (node.op == Op::intersection_over)
    return make_binder(Op::for_all, node.bound, {implies(node[0], is_in(element, node[1]))});
  const Formula is_it = node.op == Op::union_over ? is_in(element, node[1]) : equals(node[1], element);
  return make_binder(Op::exists, node.bound, {all_of({is_it, node[0]})});
}

Formula SetTheory::in_arrow(const Formula& relation, const Node& arrow) {
  const ArrowTraits traits = traits_of(arrow.op);
  const auto is_determined = [&](Formula (*given)(const Formula&), Formula (*found)(const Formula&)) {
    return for_each(relation, [&](const Formula& p) {
      return for_each(
          relation, [&](const Formula& q) { return implies(equals(given(p), given(q)), equals(found(p), found(q))); });
    });
  };
  std::vector<Formula> facts;
  if (!is_whole_set(arrow[0]))
    facts.push_back(for_each(relation, [&](const Formula& p) { return is_in(first_of(p), arrow[0]); }));
  if (!is_whole_set(arrow[1]))
    facts.push_back(for_each(relation, [&](const Formula& p) { return is_in(second_of(p), arrow[1]); }));
  if (traits.is_function && !is_function(relation)) facts.push_back(is_determined(first_of, second_of));
  if (traits.is_injective) facts.push_back(is_determined(second_of, first_of));
  if (traits.is_total) facts.push_back(included(arrow[0], make(Op::domain, {relation})));
  if (traits.is_surjective) facts.push_back(included(arrow[1], make(Op::range, {relation})));
  return all_of(facts);
}

}  // namespace hanrei::eventb

#include <algorithm>

#include "notations/eventb/proof/set_theory.hpp"

// Solvers know `finite` and `card` only by these lemmas. cvc5's own theory of sets takes every set to be finite, and
// would prove that a subset of ℕ is.
namespace hanrei::eventb {
namespace {

Formula is_finite(const Formula& set) { return make(Op::finite, {set}); }
Formula card_of(const Formula& set) { return make(Op::cardinality, {set}); }
Formula iff(const Formula& a, const Formula& b) { return make(Op::equivalence, {a, b}); }

Formula is_no_larger(const Formula& small, const Formula& large) {
  return implies(is_finite(large), all_of({is_finite(small), at_most(card_of(small), card_of(large))}));
}

Formula is_as_large(const Formula& a, const Formula& b) {
  return all_of({iff(is_finite(a), is_finite(b)), implies(is_finite(a), equals(card_of(a), card_of(b)))});
}

Formula comprehension_lemma(const Formula& set) {
  const Node& node = *set;
  Formula pattern;
  for (const Symbol& symbol : node.bound)
    pattern = pattern ? make(Op::maplet, {pattern, identifier(symbol)}) : identifier(symbol);
  if (!same(pattern, node[1])) return is_no_larger(set, make_binder(Op::comprehension, node.bound, {node[0], pattern}));
  std::vector<Formula> facts;
  for (const Formula& condition : conjuncts(node[0])) {
    if (condition->op != Op::member || !same(condition->operands[0], pattern)) continue;
    const auto occurs = [&](const Symbol& symbol) { return mentions(condition->operands[1], symbol.name); };
    if (std::ranges::none_of(node.bound, occurs)) facts.push_back(is_no_larger(set, condition->operands[1]));
  }
  return all_of(facts);
}

Formula lemma_by_form(const Formula& set, const SetTheory& theory) {
  const Node& node = *set;
  const auto both_finite = [&] { return all_of({is_finite(node[0]), is_finite(node[1])}); };
  const auto common = [&] { return card_of(make(Op::set_intersection, node.operands)); };
  if (is_arrow(node.op)) return implies(both_finite(), is_finite(set));
  switch (node.op) {
    case Op::set_union:
      return all_of({iff(is_finite(set), both_finite()),
                     implies(is_finite(set), equals(make(Op::add, {card_of(set), common()}),
                                                    make(Op::add, {card_of(node[0]), card_of(node[1])})))});
    case Op::set_intersection:
      return all_of({size_lemma(set, node[0]), size_lemma(set, node[1]),
                     implies(make(Op::subset, {node[1], node[0]}), is_as_large(set, node[1]))});
    case Op::set_difference:
      return all_of({implies(is_finite(node[0]), all_of({is_finite(set), equals(make(Op::add, {card_of(set), common()}),
                                                                                card_of(node[0]))})),
                     implies(all_of({is_finite(set), is_finite(node[1])}), is_finite(node[0]))});
    case Op::product:
      return implies(
          both_finite(),
          all_of({is_finite(set), equals(card_of(set), make(Op::multiply, {card_of(node[0]), card_of(node[1])}))}));
    case Op::domain: return theory.is_function(node[0]) ? is_as_large(set, node[0]) : is_no_larger(set, node[0]);
    case Op::range:
    case Op::range_restriction:
    case Op::range_subtraction: return is_no_larger(set, node[0]);
    case Op::image:
      return all_of(
          {is_no_larger(set, node[0]), theory.is_function(node[0]) ? is_no_larger(set, node[1]) : make(Op::truth)});
    case Op::converse: return is_as_large(set, node[0]);
    case Op::domain_restriction:
    case Op::domain_subtraction: return is_no_larger(set, node[1]);
    case Op::overriding:
      return implies(
          both_finite(),
          all_of({is_finite(set), at_most(card_of(set), make(Op::add, {card_of(node[0]), card_of(node[1])}))}));
    case Op::power_set:
    case Op::power_set1: return iff(is_finite(set), is_finite(node[0]));
    case Op::lambda:
    case Op::comprehension: return comprehension_lemma(set);
    default: return make(Op::truth);
  }
}

// The domain in a form that has lemmas of its own.
Formula simplified_domain(const Formula& relation) {
  const Node& node = *relation;
  switch (node.op) {
    case Op::overriding:
    case Op::set_union: return make(Op::set_union, {simplified_domain(node[0]), simplified_domain(node[1])});
    case Op::domain_subtraction: return make(Op::set_difference, {simplified_domain(node[1]), node[0]});
    case Op::domain_restriction: return make(Op::set_intersection, {simplified_domain(node[1]), node[0]});
    case Op::extension: {
      std::vector<Formula> firsts(node.operands.size());
      std::ranges::transform(node.operands, firsts.begin(), first_of);
      return make(Op::extension, std::move(firsts));
    }
    default: return make(Op::domain, {relation});
  }
}

}  // namespace

Formula size_lemma(const Formula& set, SetTheory& theory, bool is_thorough) {
  const Formula has_no_two = theory.for_each(
      set, [&](const Formula& x) { return theory.for_each(set, [&](const Formula& y) { return equals(x, y); }); });
  const auto is_small = [&](int most) { return all_of({is_finite(set), at_most(card_of(set), number(most))}); };
  std::vector<Formula> facts{at_most(number(0), card_of(set)), iff(is_empty(set), is_small(0)),
                             lemma_by_form(set, theory)};
  if (set->op == Op::domain) facts.push_back(is_as_large(set, simplified_domain(set->operands[0])));
  if (!is_thorough) return all_of(facts);
  facts.push_back(iff(has_no_two, is_small(1)));
  const Type& element = set->type.element();
  if (element.is(Type::Kind::pair) && set->op != Op::product) {
    const Formula domain = make(Op::domain, {set});
    facts.push_back(theory.is_function(set)
                        ? is_as_large(set, domain)
                        : iff(all_of({is_finite(domain), is_finite(make(Op::range, {set}))}), is_finite(set)));
  }
  if (element.is(Type::Kind::integer)) {
    const auto is_bounded = [&](Op order) {
      return theory.exists(element, [&](const Formula& b) {
        return theory.for_each(set, [&](const Formula& x) { return make(order, {b, x}); });
      });
    };
    facts.push_back(iff(is_finite(set), all_of({is_bounded(Op::less_equal), is_bounded(Op::greater_equal)})));
  } else if (!is_whole_set(set)) {
    facts.push_back(implies(is_finite(whole_set(element)), is_finite(set)));
  }
  return all_of(facts);
}

Formula size_lemma(const Formula& part, const Formula& whole) {
  const Formula is_all = iff(equals(card_of(part), card_of(whole)), make(Op::subset, {whole, part}));
  return implies(all_of({is_finite(whole), make(Op::subset, {part, whole})}),
                 all_of({is_finite(part), at_most(card_of(part), card_of(whole)), is_all}));
}

Formula size_consequence(const Formula& predicate) {
  const Node& node = *predicate;
  if (node.operands.empty() || !node[0]->type.is(Type::Kind::set)) return make(Op::truth);
  if (node.op == Op::equal) return is_as_large(node[0], node[1]);
  if (node.op == Op::subset || node.op == Op::proper_subset) return is_no_larger(node[0], node[1]);
  if (node.op == Op::partition) {
    std::vector<Formula> parts;
    Formula sum = number(0);
    for (const Formula& part : std::span(node.operands).subspan(1)) {
      parts.push_back(is_finite(part));
      sum = make(Op::add, {sum, card_of(part)});
    }
    return all_of({iff(is_finite(node[0]), all_of(parts)), implies(is_finite(node[0]), equals(card_of(node[0]), sum))});
  }
  if (node.op != Op::member) return make(Op::truth);
  if (node[1]->op == Op::power_set || node[1]->op == Op::power_set1) return is_no_larger(node[0], node[1]->operands[0]);
  if (!is_arrow(node[1]->op)) return make(Op::truth);
  const ArrowTraits arrow = traits_of(node[1]->op);
  const Formula domain = make(Op::domain, {node[0]});
  const Formula range = make(Op::range, {node[0]});
  return all_of({(arrow.is_total ? is_as_large : is_no_larger)(domain, node[1]->operands[0]),
                 (arrow.is_surjective ? is_as_large : is_no_larger)(range, node[1]->operands[1]),
                 arrow.is_injective ? is_as_large(domain, range) : make(Op::truth)});
}

Formula extreme_lemma(const Formula& extreme, SetTheory& theory) {
  const Formula& set = extreme->operands[0];
  const Op order = extreme->op == Op::minimum ? Op::less_equal : Op::greater_equal;
  const auto is_bound = [&](const Formula& b) {
    return theory.for_each(set, [&](const Formula& x) { return make(order, {b, x}); });
  };
  const Formula is_bounded = any_of({is_bound(number(0)), is_finite(set), theory.exists(Type::integer(), is_bound)});
  return implies(all_of({negated(is_empty(set)), is_bounded}), all_of({is_in(extreme, set), is_bound(extreme)}));
}

}  // namespace hanrei::eventb

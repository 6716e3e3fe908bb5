#include "notations/eventb/mutation/rules.hpp"

#include <algorithm>
#include <bit>

// The four rule sets are one order seen from two sides: going up, a predicate gets weaker, a set larger and a number
// higher. An operator has rules of its own, and passes the direction on to each operand in which it is monotonic.
namespace hanrei::eventb {
namespace {

using Variants = std::vector<Variant>;

// 1 if the formula rises with the operand, -1 if it falls, and 0 if neither is sure.
int monotonicity(const Node& node, std::size_t operand) {
  const bool is_first = operand == 0;
  if (is_arrow(node.op)) return (is_first ? traits_of(node.op).is_total : traits_of(node.op).is_surjective) ? 0 : 1;
  switch (node.op) {
    case Op::equivalence:
    case Op::equal:
    case Op::partition:
    case Op::bool_of:
    case Op::maplet:
    case Op::multiply:
    case Op::divide:
    case Op::modulo:
    case Op::power:
    case Op::apply:
    case Op::extension: return 0;
    case Op::finite:
    case Op::minus:
    case Op::minimum:
    case Op::intersection_of_all: return -1;
    case Op::implication:
    case Op::less:
    case Op::less_equal:
    case Op::subset:
    case Op::proper_subset:
    case Op::interval:
    case Op::domain_subtraction:
    case Op::intersection_over: return is_first ? -1 : 1;
    case Op::greater:
    case Op::greater_equal:
    case Op::subtract:
    case Op::set_difference:
    case Op::range_subtraction: return is_first ? 1 : -1;
    case Op::member: return is_first ? 0 : 1;
    case Op::overriding:
    case Op::comprehension:
    case Op::lambda: return is_first ? 1 : 0;
    default: return 1;
  }
}

Formula shifted(const Formula& value, bool up) {
  constexpr std::size_t most_digits = 18;
  if (value->op == Op::number && value->name.size() <= most_digits)
    return number(std::stoll(value->name) + (up ? 1 : -1));
  return make(up ? Op::add : Op::subtract, {value, number(1)});
}

Variants without_each(const Node& node, std::string_view rule) {
  Variants all;
  for (std::size_t i = node.operands.size(); node.operands.size() > 1 && i-- > 0;) {
    std::vector<Formula> rest = node.operands;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    all.push_back({rest.size() == 1 && is_predicate(node.op) ? rest[0] : make(node.op, std::move(rest)), rule});
  }
  return all;
}

Variants own_weakenings(const Formula& formula) {
  const Node& node = *formula;
  const auto as = [&](Op op) { return make(op, node.operands); };
  switch (node.op) {
    case Op::conjunction: {
      Variants all = without_each(node, "drop a conjunct");
      all.insert(all.begin(), {as(Op::disjunction), "∧ to ∨"});
      return all;
    }
    case Op::equivalence:
      return {{as(Op::implication), "⇔ to ⇒"}, {make(Op::implication, {node[1], node[0]}), "⇔ to ⇐"}};
    case Op::for_all: return {{make_binder(Op::exists, node.bound, node.operands), "∀ to ∃"}};
    case Op::equal:
      if (node[0]->type.is(Type::Kind::integer))
        return {{as(Op::less_equal), "= to ≤"}, {as(Op::greater_equal), "= to ≥"}};
      if (!node[0]->type.is(Type::Kind::set) || node[1]->op == Op::empty_set) return {};
      return {{as(Op::subset), "= to ⊆"}, {make(Op::subset, {node[1], node[0]}), "= to ⊇"}};
    case Op::less: return {{as(Op::not_equal), "< to ≠"}, {as(Op::less_equal), "< to ≤"}};
    case Op::greater: return {{as(Op::not_equal), "> to ≠"}, {as(Op::greater_equal), "> to ≥"}};
    case Op::less_equal:
    case Op::greater_equal:
      return {{make(node.op, {node[0], shifted(node[1], node.op == Op::less_equal)}), "bound off by one"}};
    case Op::proper_subset: return {{as(Op::not_equal), "⊂ to ≠"}, {as(Op::subset), "⊂ to ⊆"}};
    case Op::partition: {
      if (node.operands.size() < 3) return {};
      Formula all = node[1];
      for (std::size_t i = 2; i < node.operands.size(); ++i) all = make(Op::set_union, {all, node[i]});
      return {{make(Op::equal, {node[0], all}), "parts may overlap"},
              {make(Op::subset, {all, node[0]}), "parts need not cover"}};
    }
    default: return {};
  }
}

Variants own_strengthenings(const Formula& formula) {
  const Node& node = *formula;
  const auto as = [&](Op op) { return make(op, node.operands); };
  switch (node.op) {
    case Op::disjunction: {
      Variants all = without_each(node, "drop a disjunct");
      all.insert(all.begin(), {as(Op::conjunction), "∨ to ∧"});
      return all;
    }
    case Op::implication:
      return {{node[1], "drop the premise"}, {negated(node[0]), "deny the premise"}, {as(Op::equivalence), "⇒ to ⇔"}};
    case Op::equivalence:
      return {{as(Op::conjunction), "⇔ to both"}, {all_of({negated(node[0]), negated(node[1])}), "⇔ to neither"}};
    case Op::exists: return {{make_binder(Op::for_all, node.bound, node.operands), "∃ to ∀"}};
    case Op::less_equal: return {{as(Op::equal), "≤ to ="}, {as(Op::less), "≤ to <"}};
    case Op::greater_equal: return {{as(Op::equal), "≥ to ="}, {as(Op::greater), "≥ to >"}};
    case Op::less:
    case Op::greater: return {{make(node.op, {node[0], shifted(node[1], node.op == Op::greater)}), "bound off by one"}};
    case Op::subset: return {{as(Op::equal), "⊆ to ="}, {as(Op::proper_subset), "⊆ to ⊂"}};
    case Op::finite: return {{make(Op::equal, {node[0], make_atom(Op::empty_set, node[0]->type)}), "finite to empty"}};
    default: return {};
  }
}

// The arrows that ask for one thing less, or one more.
Variants neighbouring_arrows(const Node& node, bool up) {
  const auto bits = [](Op arrow) {
    const ArrowTraits traits = traits_of(arrow);
    return (traits.is_function ? 1U : 0U) | (traits.is_total ? 2U : 0U) | (traits.is_injective ? 4U : 0U) |
           (traits.is_surjective ? 8U : 0U);
  };
  Variants all;
  for (Op other = Op::relations; is_arrow(other); other = static_cast<Op>(static_cast<int>(other) + 1)) {
    const unsigned difference = bits(other) ^ bits(node.op);
    if (std::has_single_bit(difference) && ((bits(node.op) & difference) != 0) == up)
      all.push_back({make(other, node.operands), up ? "wider arrow" : "narrower arrow"});
  }
  return all;
}

Variants widened_or_narrowed(const Node& interval, bool up) {
  return {{make(Op::interval, {shifted(interval[0], !up), interval[1]}), "bound off by one"},
          {make(Op::interval, {interval[0], shifted(interval[1], up)}), "bound off by one"}};
}

Variants own_supersets(const Node& node) {
  switch (node.op) {
    case Op::naturals1: return {{make(Op::naturals), "ℕ1 to ℕ"}};
    case Op::naturals: return {{make(Op::integers), "ℕ to ℤ"}};
    case Op::power_set1: return {{make(Op::power_set, node.operands), "ℙ1 to ℙ"}};
    case Op::interval: return widened_or_narrowed(node, true);
    case Op::set_intersection:
      return {
          {make(Op::set_union, node.operands), "∩ to ∪"}, {node[0], "drop an operand"}, {node[1], "drop an operand"}};
    case Op::set_difference:
    case Op::range_restriction:
    case Op::range_subtraction: return {{node[0], "take nothing away"}};
    case Op::domain_restriction:
    case Op::domain_subtraction: return {{node[1], "take nothing away"}};
    case Op::overriding: return {{make(Op::set_union, node.operands), "override to ∪"}};
    case Op::image: return {{make(Op::range, {node[0]}), "image to range"}};
    default: return {};
  }
}

Variants own_subsets(const Node& node) {
  switch (node.op) {
    case Op::integers: return {{make(Op::naturals), "ℤ to ℕ"}};
    case Op::naturals: return {{make(Op::naturals1), "ℕ to ℕ1"}};
    case Op::booleans:
      return {{make(Op::extension, {make(Op::true_value)}), "drop an element"},
              {make(Op::extension, {make(Op::false_value)}), "drop an element"}};
    case Op::power_set: return {{make(Op::power_set1, node.operands), "ℙ to ℙ1"}};
    case Op::interval: return widened_or_narrowed(node, false);
    case Op::extension: return without_each(node, "drop an element");
    case Op::set_union:
      return {{make(Op::set_intersection, node.operands), "∪ to ∩"},
              {node[0], "drop an operand"},
              {node[1], "drop an operand"}};
    case Op::overriding:
      return {{node[1], "drop an operand"},
              {make(Op::domain_subtraction, {make(Op::domain, {node[1]}), node[0]}), "override to removal"}};
    default: return {};
  }
}

Variant extreme_variant(const Formula& formula, bool up) {
  if (is_predicate(formula->op)) return {make(up ? Op::truth : Op::falsity), up ? "drop it" : "make it false"};
  if (up) return {whole_set(formula->type.element()), "the whole type"};
  return {make_atom(Op::empty_set, formula->type), "the empty set"};
}

bool is_negative(Op op) {
  return op == Op::negation || op == Op::not_equal || op == Op::not_member || op == Op::not_subset ||
         op == Op::not_proper_subset;
}

Variants moved(const Formula& formula, bool up) {
  const Node& node = *formula;
  if (is_negative(node.op)) {
    Variants all = moved(negated(formula), !up);
    for (Variant& variant : all) variant = {negated(variant.formula), variant.rule};
    return all;
  }
  Variants all = is_predicate(node.op) ? (up ? own_weakenings(formula) : own_strengthenings(formula))
                 : is_arrow(node.op)   ? neighbouring_arrows(node, up)
                 : up                  ? own_supersets(node)
                                       : own_subsets(node);
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const int sign = monotonicity(node, i);
    if (sign == 0) continue;
    Variants inner = moved(node[i], up == (sign > 0));
    // Elsewhere the extreme of a part is the extreme of the whole, or a rule of the operator's own.
    if (up && (is_arrow(node.op) || node.op == Op::product))
      inner.insert(inner.begin(), extreme_variant(node[i], true));
    for (const Variant& variant : inner) {
      std::vector<Formula> operands = node.operands;
      operands[i] = variant.formula;
      all.push_back({with_operands(formula, std::move(operands)), variant.rule});
    }
  }
  return all;
}

Variants distinct_variants(const Formula& formula, bool up) {
  Variants all = moved(formula, up);
  all.insert(all.begin(), extreme_variant(formula, up));
  Variants kept;
  for (const Variant& variant : all) {
    const Node& node = *variant.formula;
    const bool says_nothing = (node.op == Op::member || node.op == Op::subset) && is_whole_set(node[1]);
    const auto is_it = [&](const Variant& earlier) { return same(earlier.formula, variant.formula); };
    if (!says_nothing && !same(variant.formula, formula) && std::ranges::none_of(kept, is_it)) kept.push_back(variant);
  }
  return kept;
}

}  // namespace

std::vector<Variant> strengthenings(const Formula& predicate) { return distinct_variants(predicate, false); }
std::vector<Variant> weakenings(const Formula& predicate) { return distinct_variants(predicate, true); }
std::vector<Variant> subsets(const Formula& set) { return distinct_variants(set, false); }
std::vector<Variant> supersets(const Formula& set) { return distinct_variants(set, true); }

}  // namespace hanrei::eventb

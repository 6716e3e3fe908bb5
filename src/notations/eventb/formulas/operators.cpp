#include "notations/eventb/formulas/operators.hpp"

#include <algorithm>
#include <array>

namespace hanrei::eventb {
namespace {

constexpr auto operator_table = std::to_array<Operator>({
    {Op::truth, "⊤", "true", Level::atom, ">."},
    {Op::falsity, "⊥", "false", Level::atom, ">."},
    {Op::negation, "¬", "not", Level::negation, ".>."},
    {Op::conjunction, "∧", "&", Level::junction, ".>."},
    {Op::disjunction, "∨", "or", Level::junction, ".>."},
    {Op::implication, "⇒", "=>", Level::implication, ".>."},
    {Op::equivalence, "⇔", "<=>", Level::implication, ".>."},
    {Op::for_all, "∀", "!", Level::quantifier, ".>."},
    {Op::exists, "∃", "#", Level::quantifier, ".>."},
    {Op::equal, "=", "", Level::relation, "a>."},
    {Op::not_equal, "≠", "/=", Level::relation, "a>."},
    {Op::less, "<", "", Level::relation, "Z>."},
    {Op::less_equal, "≤", "<=", Level::relation, "Z>."},
    {Op::greater, ">", "", Level::relation, "Z>."},
    {Op::greater_equal, "≥", ">=", Level::relation, "Z>."},
    {Op::member, "∈", ":", Level::relation, "a Pa>."},
    {Op::not_member, "∉", "/:", Level::relation, "a Pa>."},
    {Op::subset, "⊆", "<:", Level::relation, "Pa>."},
    {Op::not_subset, "⊈", "/<:", Level::relation, "Pa>."},
    {Op::proper_subset, "⊂", "<<:", Level::relation, "Pa>."},
    {Op::not_proper_subset, "⊄", "/<<:", Level::relation, "Pa>."},
    {Op::finite, "finite", "", Level::call, "Pa>."},
    {Op::partition, "partition", "", Level::call, "Pa>."},
    {Op::identifier, "", "", Level::atom, ">a"},
    {Op::carrier, "", "", Level::atom, ">Pa"},
    {Op::element, "", "", Level::atom, ">a"},
    {Op::number, "", "", Level::atom, ">Z"},
    {Op::true_value, "TRUE", "", Level::atom, ">B"},
    {Op::false_value, "FALSE", "", Level::atom, ">B"},
    {Op::integers, "ℤ", "INT", Level::atom, ">PZ"},
    {Op::naturals, "ℕ", "NAT", Level::atom, ">PZ"},
    {Op::naturals1, "ℕ1", "NAT1", Level::atom, ">PZ"},
    {Op::booleans, "BOOL", "", Level::atom, ">PB"},
    {Op::empty_set, "∅", "", Level::atom, ">Pa"},
    {Op::identity, "id", "", Level::atom, ">Raa"},
    {Op::first_projection, "prj1", "", Level::atom, ">RXaba"},
    {Op::second_projection, "prj2", "", Level::atom, ">RXabb"},
    {Op::successor, "succ", "", Level::atom, ">RZZ"},
    {Op::predecessor, "pred", "", Level::atom, ">RZZ"},
    {Op::bool_of, "bool", "", Level::call, ".>B"},
    {Op::minus, "", "", Level::sum, "Z>Z"},
    {Op::cardinality, "card", "", Level::call, "Pa>Z"},
    {Op::minimum, "min", "", Level::call, "PZ>Z"},
    {Op::maximum, "max", "", Level::call, "PZ>Z"},
    {Op::power_set, "ℙ", "POW", Level::call, "Pa>PPa"},
    {Op::power_set1, "ℙ1", "POW1", Level::call, "Pa>PPa"},
    {Op::union_of_all, "union", "", Level::call, "PPa>Pa"},
    {Op::intersection_of_all, "inter", "", Level::call, "PPa>Pa"},
    {Op::domain, "dom", "", Level::call, "Rab>Pa"},
    {Op::range, "ran", "", Level::call, "Rab>Pb"},
    {Op::converse, "∼", "~", Level::postfix, "Rab>Rba"},
    {Op::maplet, "↦", "|->", Level::maplet, "a b>Xab"},
    {Op::add, "+", "", Level::sum, "Z>Z"},
    {Op::subtract, "−", "-", Level::sum, "Z>Z"},
    {Op::multiply, "∗", "*", Level::product, "Z>Z"},
    {Op::divide, "÷", "/", Level::product, "Z>Z"},
    {Op::modulo, "mod", "", Level::product, "Z>Z"},
    {Op::power, "^", "", Level::power, "Z>Z"},
    {Op::interval, "‥", "..", Level::interval, "Z>PZ"},
    {Op::set_union, "∪", "\\/", Level::set, "Pa>Pa"},
    {Op::set_intersection, "∩", "/\\", Level::set, "Pa>Pa"},
    {Op::set_difference, "∖", "\\", Level::set, "Pa>Pa"},
    {Op::product, "×", "**", Level::set, "Pa Pb>Rab"},
    {Op::domain_restriction, "◁", "<|", Level::set, "Pa Rab>Rab"},
    {Op::domain_subtraction, "⩤", "<<|", Level::set, "Pa Rab>Rab"},
    {Op::range_restriction, "▷", "|>", Level::set, "Rab Pb>Rab"},
    {Op::range_subtraction, "⩥", "|>>", Level::set, "Rab Pb>Rab"},
    {Op::forward_composition, ";", "", Level::set, "Rab Rbc>Rac"},
    {Op::backward_composition, "∘", "circ", Level::set, "Rbc Rab>Rac"},
    {Op::overriding, "\uE103", "<+", Level::set, "Rab>Rab"},
    {Op::direct_product, "⊗", "><", Level::set, "Rab Rac>RaXbc"},
    {Op::parallel_product, "∥", "||", Level::set, "Rac Rbd>RXabXcd"},
    {Op::apply, "", "", Level::postfix, "Rab a>b"},
    {Op::image, "", "", Level::postfix, "Rab Pa>Pb"},
    {Op::relations, "↔", "<->", Level::arrow, "Pa Pb>PRab"},
    {Op::total_relations, "\uE100", "<<->", Level::arrow, "Pa Pb>PRab"},
    {Op::surjective_relations, "\uE101", "<->>", Level::arrow, "Pa Pb>PRab"},
    {Op::total_surjective_relations, "\uE102", "<<->>", Level::arrow, "Pa Pb>PRab"},
    {Op::partial_functions, "⇸", "+->", Level::arrow, "Pa Pb>PRab"},
    {Op::total_functions, "→", "-->", Level::arrow, "Pa Pb>PRab"},
    {Op::partial_injections, "⤔", ">+>", Level::arrow, "Pa Pb>PRab"},
    {Op::total_injections, "↣", ">->", Level::arrow, "Pa Pb>PRab"},
    {Op::partial_surjections, "⤀", "+>>", Level::arrow, "Pa Pb>PRab"},
    {Op::total_surjections, "↠", "->>", Level::arrow, "Pa Pb>PRab"},
    {Op::bijections, "⤖", ">->>", Level::arrow, "Pa Pb>PRab"},
    {Op::extension, "", "", Level::atom, "a>Pa"},
    {Op::comprehension, "", "", Level::atom, ". a>Pa"},
    {Op::lambda, "λ", "%", Level::binder, ". a>Pa"},
    {Op::union_over, "⋃", "UNION", Level::binder, ". Pa>Pa"},
    {Op::intersection_over, "⋂", "INTER", Level::binder, ". Pa>Pa"},
});

static_assert(std::ranges::all_of(operator_table, [](const Operator& row) {
  return &row == &operator_table[static_cast<std::size_t>(row.op)];
}));

bool is_among(Op op, std::initializer_list<Op> ops) { return std::ranges::find(ops, op) != ops.end(); }

}  // namespace

std::span<const Operator> operators() { return operator_table; }

std::string_view operand_pattern(Op op, std::size_t operand) {
  std::string_view patterns = operator_of(op).signature;
  patterns = patterns.substr(0, patterns.find('>'));
  const std::size_t space = patterns.find(' ');
  return operand == 0 ? patterns.substr(0, space) : patterns.substr(space + 1);
}

std::string_view result_pattern(Op op) {
  const std::string_view signature = operator_of(op).signature;
  return signature.substr(signature.find('>') + 1);
}

bool can_follow(Op first, Op second) {
  const Level level = operator_of(first).level;
  if (level == Level::maplet || level == Level::sum || level == Level::product) return true;
  const bool cuts_range = is_among(second, {Op::range_restriction, Op::range_subtraction});
  switch (first) {
    case Op::conjunction:
    case Op::disjunction:
    case Op::set_union:
    case Op::product:
    case Op::backward_composition:
    case Op::overriding: return second == first;
    case Op::set_intersection: return second == first || second == Op::set_difference || cuts_range;
    case Op::forward_composition: return second == first || cuts_range;
    case Op::domain_restriction:
    case Op::domain_subtraction:
      return cuts_range ||
             is_among(second, {Op::set_intersection, Op::set_difference, Op::forward_composition, Op::direct_product});
    default: return false;
  }
}

ArrowTraits traits_of(Op arrow) {
  return {.is_function = arrow >= Op::partial_functions,
          .is_total = is_among(arrow, {Op::total_relations, Op::total_surjective_relations, Op::total_functions,
                                       Op::total_injections, Op::total_surjections, Op::bijections}),
          .is_injective = is_among(arrow, {Op::partial_injections, Op::total_injections, Op::bijections}),
          .is_surjective = is_among(arrow, {Op::surjective_relations, Op::total_surjective_relations,
                                            Op::partial_surjections, Op::total_surjections, Op::bijections})};
}

}  // namespace hanrei::eventb

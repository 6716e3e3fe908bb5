#include "notations/eventb/evaluation/compiler.hpp"
#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/evaluation/numbers.hpp"
#include "notations/eventb/evaluation/planner.hpp"

namespace hanrei::eventb::concrete {
namespace {

Word calculated(Frame& frame, Heap& heap, const Node* where, Word a, Word b) {
  const Op op = where->op;
  const bool is_natural = !is_less(heap, a, 0) && !is_less(heap, b, 0);
  if (((op == Op::divide || op == Op::modulo) && b == 0) || ((op == Op::modulo || op == Op::power) && !is_natural))
    return frame.fail(Trouble::undefined, where);
  if (are_small(a, b)) {
    Word result = 0;
    if (op == Op::divide) return a / b;
    if (op == Op::modulo) return a % b;
    if (op == Op::multiply && !__builtin_mul_overflow(a, b, &result) && fits_small(result)) return result;
  }
  const auto result = calculate(heap, op, a, b);
  return result ? *result : frame.fail(Trouble::too_large, where);
}

Word numbers_between(Frame& frame, const Sort& sort, const Node* where, Word low, Word high) {
  if (is_less(*sort.heap, high, low)) return 0;
  if (!are_small(low, high) || high - low >= SetBuilder::most_members) return frame.fail(Trouble::too_large, where);
  if (!frame.spend(high - low, where)) return 0;
  SetBuilder all(sort);
  for (Word x = low; x <= high; ++x) all.add(x);
  return all.finish();
}

}  // namespace

Code Compiler::expression(const Formula& formula) {
  const Node& node = *formula;
  const Sort* sort = &sort_of(node.type);
  switch (node.op) {
    case Op::element: return constant(std::clamp<Word>(number_from(universe_.heap(), node.name), 1, sort->size) - 1);
    case Op::number: return constant(number_from(universe_.heap(), node.name));
    case Op::true_value: return constant(1);
    case Op::false_value:
    case Op::empty_set: return constant(0);
    case Op::bool_of: return value(node[0]);
    case Op::carrier:
    case Op::booleans: {
      SetBuilder all(*sort);
      for (Word x = 0; x < sort->element->size; ++x) all.add(x);
      return constant(all.finish());
    }
    case Op::integers:
    case Op::naturals:
    case Op::naturals1:
    case Op::interval: return range_of_numbers(formula);
    case Op::minus: return value(make(Op::subtract, {number(0), node[0]}));
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::modulo:
    case Op::power: return arithmetic(formula);
    case Op::cardinality: return cardinality(node[0]);
    case Op::minimum:
    case Op::maximum: return extremum(formula);
    case Op::maplet:
      return code(
          [a = value(node[0]), b = value(node[1]), sort](Frame& frame) { return sort->pair(a(frame), b(frame)); });
    case Op::extension:
      return code([members = values(node.operands), sort](Frame& frame) {
        if (members.size() == 1) return sort->singleton(members[0](frame));
        SetBuilder all(*sort);
        for (const Code& member : members) all.add(member(frame));
        return all.finish();
      });
    case Op::set_union:
    case Op::set_intersection:
    case Op::set_difference: return set_operation(formula);
    case Op::union_of_all:
    case Op::intersection_of_all:
    case Op::union_over:
    case Op::intersection_over: return generalised(formula);
    case Op::comprehension:
    case Op::lambda: return comprehension(formula, {node[0]}, node[1]);
    default: return is_space(node.op) ? whole_space(formula) : relational(formula);
  }
}

Code Compiler::arithmetic(const Formula& formula) {
  const Code left = value((*formula)[0]);
  const Code right = value((*formula)[1]);
  Heap* heap = &universe_.heap();
  const Node* where = place(formula);
  if (formula->op != Op::add && formula->op != Op::subtract)
    return code([=](Frame& frame) { return calculated(frame, *heap, where, left(frame), right(frame)); });
  return code([=, sign = formula->op == Op::add ? 1 : -1](Frame& frame) {
    const Word a = left(frame);
    const Word b = right(frame);
    return are_small(a, b) && fits_small(a + sign * b) ? a + sign * b : calculated(frame, *heap, where, a, b);
  });
}

Code Compiler::cardinality(const Formula& set) {
  if (set->op != Op::interval)
    return code([all = value(set), sort = &sort_of(set->type)](Frame& frame) { return sort->count(all(frame)); });
  const Formula length = make(Op::add, {make(Op::subtract, {(*set)[1], (*set)[0]}), number(1)});
  return value(make(Op::maximum, {make(Op::extension, {number(0), length})}));
}

Code Compiler::extremum(const Formula& formula) {
  const Formula& set = (*formula)[0];
  const bool is_least = formula->op == Op::minimum;
  if (is_least && (set->op == Op::naturals || set->op == Op::naturals1))
    return constant(set->op == Op::naturals ? 0 : 1);
  return code([all = value(set), heap = &universe_.heap(), is_least, where = place(formula)](Frame& frame) {
    const Items numbers = heap->items(all(frame));
    if (numbers.empty()) return frame.fail(Trouble::undefined, where);
    const auto [least, most] = std::ranges::minmax(numbers, [&](Word a, Word b) { return is_less(*heap, a, b); });
    return is_least ? least : most;
  });
}

Code Compiler::range_of_numbers(const Formula& formula) {
  const Sort* sort = &sort_of(formula->type);
  const Node* where = place(formula);
  if (formula->op == Op::interval) {
    return code([low = value((*formula)[0]), high = value((*formula)[1]), sort, where](Frame& frame) {
      return numbers_between(frame, *sort, where, low(frame), high(frame));
    });
  }
  const Window window = universe_.window();
  const Word low = formula->op == Op::integers ? window.least : formula->op == Op::naturals ? 0 : 1;
  return code([=](Frame& frame) {
    frame.fail(Trouble::truncated, where);
    return numbers_between(frame, *sort, where, low, std::max(low, window.most));
  });
}

Code Compiler::set_operation(const Formula& formula) {
  const Node& node = *formula;
  if (node.op == Op::set_intersection && is_described(node[0]) && (!is_described(node[1]) || !is_listable(node[0])))
    return filtered(node[1], test(node[0]), true);
  if (node.op != Op::set_union && is_described(node[1]))
    return filtered(node[0], test(node[1]), node.op == Op::set_intersection);
  const Sort* sort = &sort_of(node.type);
  const Code a = value(node[0]);
  const Code b = value(node[1]);
  if (node.op == Op::set_union) return code([=](Frame& frame) { return sort->unite(a(frame), b(frame)); });
  if (node.op == Op::set_intersection) return code([=](Frame& frame) { return sort->intersect(a(frame), b(frame)); });
  return code([=](Frame& frame) { return sort->subtract(a(frame), b(frame)); });
}

Code Compiler::filtered(const Formula& set, Test test, bool wanted) {
  return code([all = value(set), test, wanted, sort = &sort_of(set->type)](Frame& frame) {
    SetBuilder kept(*sort);
    for (const Word x : sort->members(all(frame))) {
      if (test(frame, x) == wanted) kept.add(x);
    }
    return kept.finish();
  });
}

Code Compiler::generalised(const Formula& formula) {
  const Node& node = *formula;
  const Formula family = node.bound.empty() ? node[0] : make_binder(Op::comprehension, node.bound, node.operands);
  const Code sets = value(family);
  const Sort* outer = &sort_of(family->type);
  if (node.op == Op::union_of_all || node.op == Op::union_over) {
    return code([=](Frame& frame) {
      SetBuilder all(*outer->element);
      for (const Word set : outer->members(sets(frame))) all.add_all(set);
      return all.finish();
    });
  }
  return code([=, where = place(formula)](Frame& frame) {
    const Word all = sets(frame);
    if (all == 0) return frame.fail(Trouble::undefined, where);
    Word common = *outer->members(all);
    for (const Word set : outer->members(all)) common = outer->element->intersect(common, set);
    return common;
  });
}

// The results for all values of the bound identifiers of `formula` that meet the conditions.
Code Compiler::comprehension(const Formula& formula, const std::vector<Formula>& conditions, const Formula& result) {
  const Local local(*this, formula->bound);
  const Search search = Planner(*this, formula->bound, {}).plan(conditions);
  const Sort* sort = &sort_of(Type::set_of(result->type));
  return code([search, member = value(result), sort, where = place(formula)](Frame& frame) -> Word {
    if (frame.is_troubled()) return 0;
    const Gap outer = std::exchange(frame.gap, Gap::none);
    SetBuilder all(*sort);
    search(frame, [&] {
      all.add(member(frame));
      if (all.is_overfull()) frame.fail(Trouble::too_large, where);
      return !frame.is_troubled();
    });
    if (std::exchange(frame.gap, outer) != Gap::none) frame.fail(Trouble::truncated, where);
    return all.finish();
  });
}

Code Compiler::whole_space(const Formula& formula) {
  return code([each = source(formula, true, false), sort = &sort_of(formula->type),
               where = place(formula)](Frame& frame) -> Word {
    // The source would take an earlier doubt for its own.
    const Trouble earlier = std::exchange(frame.trouble, Trouble::none);
    const Node* culprit = frame.culprit;
    const Gap outer = std::exchange(frame.gap, Gap::none);
    SetBuilder all(*sort);
    each(frame, [&](Word member) {
      all.add(member);
      if (all.is_overfull()) frame.fail(Trouble::too_large, where);
      return !frame.is_troubled();
    });
    if (std::exchange(frame.gap, outer) != Gap::none) frame.fail(Trouble::truncated, where);
    if (earlier != Trouble::none) {
      const Trouble later = std::exchange(frame.trouble, earlier);
      frame.culprit = culprit;
      frame.fail(later, where);
    }
    return frame.trouble == Trouble::too_large ? 0 : all.finish();
  });
}

}  // namespace hanrei::eventb::concrete

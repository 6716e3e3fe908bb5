#include "notations/eventb/evaluation/compiler.hpp"
#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/evaluation/numbers.hpp"
#include "notations/eventb/evaluation/planner.hpp"

namespace hanrei::eventb::concrete {

Code Compiler::predicate(const Formula& formula) {
  const Node& node = *formula;
  switch (node.op) {
    case Op::truth: return constant(1);
    case Op::falsity: return constant(0);
    case Op::negation: return negation(value(node[0]));
    case Op::conjunction:
    case Op::disjunction: return junction(formula);
    case Op::implication:
      return code([a = value(node[0]), b = value(node[1])](Frame& frame) { return !a.holds(frame) || b.holds(frame); });
    case Op::equivalence:
    case Op::equal: return equality(node[0], node[1]);
    case Op::not_equal: return negation(equality(node[0], node[1]));
    case Op::for_all:
    case Op::exists: return quantifier(formula);
    case Op::less: return order(node[0], node[1]);
    case Op::less_equal: return negation(order(node[1], node[0]));
    case Op::greater: return order(node[1], node[0]);
    case Op::greater_equal: return negation(order(node[0], node[1]));
    case Op::member: return membership(node[0], node[1]);
    case Op::not_member: return negation(membership(node[0], node[1]));
    case Op::subset: return inclusion(node[0], node[1]);
    case Op::not_subset: return negation(inclusion(node[0], node[1]));
    case Op::proper_subset:
      return value(make(Op::conjunction, {make(Op::subset, node.operands), make(Op::not_equal, node.operands)}));
    case Op::not_proper_subset: return negation(value(make(Op::proper_subset, node.operands)));
    case Op::finite: return finiteness(node[0]);
    default: return partition(formula);
  }
}

Code Compiler::negation(Code operand) {
  if (operand.is_constant()) return constant(1 - operand.immediate);
  return code([operand](Frame& frame) { return !operand.holds(frame); });
}

Code Compiler::junction(const Formula& formula) {
  const Word decisive = formula->op == Op::disjunction ? 1 : 0;
  return code([operands = values(formula->operands), decisive](Frame& frame) {
    for (const Code& operand : operands) {
      if (operand(frame) == decisive) return decisive;
    }
    return 1 - decisive;
  });
}

Code Compiler::quantifier(const Formula& formula) {
  std::vector<Symbol> bound = formula->bound;
  Formula body = (*formula)[0];
  const auto is_fresh = [&](const Symbol& inner) { return std::ranges::count(bound, inner.name, &Symbol::name) == 0; };
  for (; body->op == formula->op && std::ranges::all_of(body->bound, is_fresh); body = (*body)[0])
    bound.insert(bound.end(), body->bound.begin(), body->bound.end());
  if (formula->op == Op::exists) return some(bound, {body}, formula);
  if (body->op != Op::conjunction) return negation(some(bound, {make(Op::negation, {body})}, formula));
  // Each conjunct may limit the bound identifiers in its own way.
  std::vector<Formula> parts;
  parts.reserve(body->operands.size());
  for (const Formula& part : body->operands) parts.push_back(make_binder(Op::for_all, bound, {part}));
  return value(all_of(parts));
}

Code Compiler::some(std::span<const Symbol> bound, const std::vector<Formula>& conditions, const Formula& whole) {
  const Local local(*this, bound);
  const Search search = Planner(*this, bound, {.wants_one = true}).plan(conditions);
  return code([search, where = place(whole)](Frame& frame) {
    if (frame.is_troubled()) return false;
    const Gap outer = std::exchange(frame.gap, Gap::none);
    const bool is_found = !search(frame, [] { return false; });
    if (!is_found && frame.gap != Gap::none) frame.fail(Trouble::truncated, where);
    frame.gap = outer;
    return is_found;
  });
}

Code Compiler::equality(const Formula& left, const Formula& right) {
  if (!is_listable(left) || !is_listable(right))
    return value(make(Op::conjunction, {make(Op::subset, {left, right}), make(Op::subset, {right, left})}));
  const Code a = value(left);
  const Code b = value(right);
  if (a.is_slot && b.is_constant())
    return code([slot = a.immediate, wanted = b.immediate](Frame& frame) { return frame.slots[slot] == wanted; });
  return code([a, b](Frame& frame) { return a(frame) == b(frame); });
}

Code Compiler::order(const Formula& lesser, const Formula& greater) {
  return code([a = value(lesser), b = value(greater), heap = &universe_.heap()](Frame& frame) {
    return is_less(*heap, a(frame), b(frame));
  });
}

Code Compiler::membership(const Formula& element, const Formula& set) {
  if (is_whole_set(set) && !may_be_undefined(element)) return constant(1);
  if (set->op == Op::power_set) return inclusion(element, (*set)[0]);
  if (is_described(set))
    return code([x = value(element), has = test(set)](Frame& frame) { return has(frame, x(frame)); });
  return code([x = value(element), all = value(set), sort = &sort_of(set->type)](Frame& frame) {
    return sort->contains(all(frame), x(frame));
  });
}

Code Compiler::inclusion(const Formula& part, const Formula& whole) {
  if ((is_whole_set(whole) || same(part, whole)) && !may_be_undefined(part)) return constant(1);
  if (is_surely_infinite(part) && (whole->op == Op::identifier || whole->op == Op::empty_set ||
                                   whole->op == Op::extension || whole->op == Op::interval))
    return constant(0);
  if (!is_listable(part) || part->op == Op::interval) {
    const Symbol x{"#" + std::to_string(depth()), part->type.element()};
    return negation(some({&x, 1},
                         {make(Op::member, {identifier(x), part}), make(Op::not_member, {identifier(x), whole})},
                         make(Op::subset, {part, whole})));
  }
  const Sort* sort = &sort_of(part->type);
  if (!is_described(whole))
    return code([a = value(part), b = value(whole), sort](Frame& frame) { return sort->includes(b(frame), a(frame)); });
  return code([a = value(part), has = test(whole), sort](Frame& frame) {
    return sort->members(a(frame)).all([&](Word x) { return has(frame, x); });
  });
}

Code Compiler::finiteness(const Formula& set) {
  if (is_surely_infinite(set)) return constant(0);
  if ((is_finite_type(set->type) || set->op == Op::interval) && !may_be_undefined(set)) return constant(1);
  return code([all = value(set)](Frame& frame) {
    all(frame);
    return true;
  });
}

Code Compiler::partition(const Formula& formula) {
  return code([sets = values(formula->operands), sort = &sort_of((*formula)[0]->type)](Frame& frame) {
    const Word whole = sets[0](frame);
    SetBuilder all(*sort);
    Word count = 0;
    for (const Code& part : sets.subspan(1)) {
      const Word members = part(frame);
      count += sort->count(members);
      all.add_all(members);
    }
    return count == sort->count(whole) && all.finish() == whole;
  });
}

}  // namespace hanrei::eventb::concrete

#include "notations/eventb/evaluation/compiler.hpp"
#include "notations/eventb/evaluation/extent.hpp"
#include "notations/eventb/evaluation/numbers.hpp"
#include "notations/eventb/evaluation/spaces.hpp"

namespace hanrei::eventb::concrete {
namespace {

// Whether a source may go on with the sets that it has just worked out.
bool accepts_sets(Frame& frame, bool may_guess) {
  if (may_guess && frame.trouble == Trouble::truncated) {
    frame.trouble = Trouble::none;
    frame.note(Gap::bounded);
  }
  return !frame.is_troubled();
}

bool visit_members(Frame& frame, const Sort& sort, Word set, bool is_sampled, const Node* where, Visit visit) {
  if (!frame.spend(sort.count(set), where)) return false;
  if (!is_sampled || set == 0) return sort.members(set).all(visit);
  std::vector<Word> members = sort.list(set);
  std::ranges::rotate(members, members.begin() + static_cast<Word>(frame.random(members.size())));
  return std::ranges::all_of(members, visit);
}

}  // namespace

Test Compiler::test(const Formula& set) {
  const Node& node = *set;
  if (is_whole_set(set)) return keep([](Frame& /*frame*/, Word /*x*/) { return true; });
  if (!is_described(set)) return listed_test(set);
  if (is_arrow(node.op)) return arrow_test(set);
  const Heap* heap = &universe_.heap();
  const auto of_member = [&](const std::function<Code(const Formula&)>& condition) -> Test {
    const Local member(*this, node.type.element());
    return keep([slot = member.slot, holds = condition(member.name)](Frame& frame, Word x) {
      frame.slots[slot] = x;
      return holds.holds(frame);
    });
  };
  switch (node.op) {
    case Op::naturals:
    case Op::naturals1:
      return keep(
          [heap, low = node.op == Op::naturals ? 0 : 1](Frame& /*frame*/, Word x) { return !is_less(*heap, x, low); });
    case Op::interval:
      return keep([heap, low = value(node[0]), high = value(node[1])](Frame& frame, Word x) {
        return !is_less(*heap, x, low(frame)) && !is_less(*heap, high(frame), x);
      });
    case Op::set_union:
      return keep([a = test(node[0]), b = test(node[1])](Frame& frame, Word x) { return a(frame, x) || b(frame, x); });
    case Op::set_intersection:
    case Op::set_difference:
      return keep([a = test(node[0]), b = test(node[1]), wanted = node.op == Op::set_intersection](
                      Frame& frame, Word x) { return a(frame, x) && b(frame, x) == wanted; });
    case Op::power_set:
    case Op::power_set1:
      return keep([has = test(node[0]), sort = &sort_of(node[0]->type), op = node.op](Frame& frame, Word subset) {
        return (op == Op::power_set || subset != 0) && sort->members(subset).all([&](Word x) { return has(frame, x); });
      });
    case Op::comprehension:
    case Op::lambda:
      return of_member(
          [&](const Formula& x) { return some(node.bound, {node[0], make(Op::equal, {node[1], x})}, set); });
    case Op::union_over:
      return of_member(
          [&](const Formula& x) { return some(node.bound, {node[0], make(Op::member, {x, node[1]})}, set); });
    case Op::domain:
      if (node[0]->op == Op::lambda) {
        const Node& function = *node[0];
        return test(make_binder(Op::comprehension, function.bound, {function[0], (*function[1])[0]}));
      }
      return keep([images = mapping(node[0])](Frame& frame, Word x) { return images(frame, x) != 0; });
    default: return node.type.is_relation() ? pair_test(set) : listed_test(set);
  }
}

Test Compiler::listed_test(const Formula& set) {
  return keep(
      [all = value(set), sort = &sort_of(set->type)](Frame& frame, Word x) { return sort->contains(all(frame), x); });
}

Test Compiler::pair_test(const Formula& set) {
  const Node& node = *set;
  const Sort* pairs = &sort_of(node.type.element());
  if (node.op == Op::product) {
    return keep([pairs, left = test(node[0]), right = test(node[1])](Frame& frame, Word pair) {
      const auto [x, y] = pairs->parts(pair);
      return left(frame, x) && right(frame, y);
    });
  }
  if (node.op == Op::converse) {
    return keep([pairs, has = test(node[0]), turned = &sort_of(node[0]->type.element())](Frame& frame, Word pair) {
      const auto [x, y] = pairs->parts(pair);
      return has(frame, turned->pair(y, x));
    });
  }
  return keep([pairs, images = mapping(set), ends = &sort_of(Type::set_of(node.type.element().right()))](Frame& frame,
                                                                                                         Word pair) {
    const auto [x, y] = pairs->parts(pair);
    return ends->contains(images(frame, x), y);
  });
}

Test Compiler::arrow_test(const Formula& set) {
  const Node& node = *set;
  const ArrowTraits traits = traits_of(node.op);
  // Values are finite, so none covers an infinite set.
  const auto size = [&](bool is_covered, const Formula& side) {
    return !is_covered || is_surely_infinite(side) ? constant(-1) : value(make(Op::cardinality, {side}));
  };
  return keep([traits, within = test(make(Op::product, node.operands)), sort = &sort_of(node.type.element()),
               from = size(traits.is_total, node[0]),
               to = size(traits.is_surjective, node[1])](Frame& frame, Word relation) {
    if (!sort->members(relation).all([&](Word pair) { return within(frame, pair); })) return false;
    const auto [domain, range] = sides_of(*sort, relation);
    return (!traits.is_function || domain == sort->count(relation)) &&
           (!traits.is_injective || range == sort->count(relation)) && (!traits.is_total || domain == from(frame)) &&
           (!traits.is_surjective || range == to(frame));
  });
}

Source Compiler::source(const Formula& set, bool may_guess, bool is_sampled) {
  const Node& node = *set;
  const Node* where = place(set);
  if (!is_space(node.op)) {
    return keep([=, all = value(set), sort = &sort_of(node.type)](Frame& frame, Visit visit) {
      const Word members = all(frame);
      return !accepts_sets(frame, may_guess) || visit_members(frame, *sort, members, is_sampled, where, visit);
    });
  }
  const Space space{&sort_of(node.type.element()), where, is_sampled};
  const Code first = value(node[0]);
  const Sort* from = &sort_of(node[0]->type);
  if (!is_arrow(node.op)) {
    return keep([=, may_be_empty = node.op == Op::power_set](Frame& frame, Visit visit) {
      const Word members = first(frame);
      const auto each = [&](Word subset) { return (subset == 0 && !may_be_empty) || visit(subset); };
      return !accepts_sets(frame, may_guess) || space.for_each_subset(frame, from->list(members), each);
    });
  }
  return keep([=, second = value(node[1]), to = &sort_of(node[1]->type), traits = traits_of(node.op)](Frame& frame,
                                                                                                      Visit visit) {
    const Word domain = first(frame);
    if (!accepts_sets(frame, may_guess)) return true;
    const Word range = second(frame);
    return !accepts_sets(frame, may_guess) ||
           space.for_each_relation(frame, from->list(domain), to->list(range), traits, visit);
  });
}

}  // namespace hanrei::eventb::concrete

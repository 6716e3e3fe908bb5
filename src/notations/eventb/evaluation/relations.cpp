#include "notations/eventb/evaluation/compiler.hpp"
#include "notations/eventb/evaluation/extent.hpp"

namespace hanrei::eventb::concrete {
namespace {

Type domain_type(const Formula& relation) { return relation->type.element().left(); }
Type range_type(const Formula& relation) { return relation->type.element().right(); }

// The two relations of a composition, in the order that a value passes through them.
std::pair<Formula, Formula> stages_of(const Node& composition) {
  return composition.op == Op::forward_composition ? std::pair(composition[0], composition[1])
                                                   : std::pair(composition[1], composition[0]);
}

bool may_build(Frame& frame, const Node* where, Word count) {
  if (count > SetBuilder::most_members) return frame.fail(Trouble::too_large, where) != 0;
  return frame.spend(count, where);
}

Word image_under(Frame& frame, Mapping mapping, const Sort& from, const Sort& to, Word set) {
  SetBuilder all(to);
  for (const Word x : from.members(set)) all.add_all(mapping(frame, x));
  return all.finish();
}

}  // namespace

Code Compiler::relational(const Formula& formula) {
  switch (formula->op) {
    case Op::apply: return application(formula);
    case Op::image: return image(formula);
    case Op::domain:
    case Op::range:
    case Op::converse: return projection(formula);
    case Op::domain_restriction:
    case Op::domain_subtraction:
    case Op::range_restriction:
    case Op::range_subtraction: return restriction(formula);
    case Op::overriding: return overriding(formula);
    case Op::forward_composition:
    case Op::backward_composition: return composition(formula);
    case Op::product:
    case Op::direct_product:
    case Op::parallel_product: return product(formula);
    default: return graph(formula, whole_set(domain_type(formula)), formula);
  }
}

Code Compiler::application(const Formula& formula) {
  const Formula& function = (*formula)[0];
  const Code argument = value((*formula)[1]);
  const Node* where = place(formula);
  if (is_described(function)) {
    return code([=, images = mapping(function), sort = &sort_of(Type::set_of(formula->type))](Frame& frame) {
      const Word all = images(frame, argument(frame));
      return sort->count(all) == 1 ? *sort->members(all) : frame.fail(Trouble::undefined, where);
    });
  }
  return code([=, pairs = value(function), sort = &sort_of(function->type)](Frame& frame) {
    const Word relation = pairs(frame);
    const Word x = argument(frame);
    Word result = 0;
    int count = 0;
    for (const Word pair : sort->around(relation, x)) {
      if (const auto [first, second] = sort->element->parts(pair); first == x) {
        result = second;
        ++count;
      }
    }
    return count == 1 ? result : frame.fail(Trouble::undefined, where);
  });
}

Code Compiler::image(const Formula& formula) {
  const Node& node = *formula;
  const Sort* from = &sort_of(node[1]->type);
  const Sort* to = &sort_of(node.type);
  if (!is_listable(node[1]) || (is_described(node[1]) && !is_described(node[0])))
    return value(make(Op::range, {make(Op::domain_restriction, {node[1], node[0]})}));
  const Code set = value(node[1]);
  if (is_described(node[0]))
    return code(
        [=, images = mapping(node[0])](Frame& frame) { return image_under(frame, images, *from, *to, set(frame)); });
  return code([=, pairs = value(node[0]), sort = &sort_of(node[0]->type)](Frame& frame) {
    const Word relation = pairs(frame);
    SetBuilder all(*to);
    for (const Word x : from->members(set(frame))) {
      for (const Word pair : sort->around(relation, x)) {
        if (const auto [first, second] = sort->element->parts(pair); first == x) all.add(second);
      }
    }
    return all.finish();
  });
}

Code Compiler::projection(const Formula& formula) {
  const Formula& relation = (*formula)[0];
  return code([pairs = value(relation), from = &sort_of(relation->type), to = &sort_of(formula->type),
               op = formula->op](Frame& frame) {
    SetBuilder all(*to);
    for (const Word pair : from->members(pairs(frame))) {
      const auto [x, y] = from->element->parts(pair);
      all.add(op == Op::domain ? x : op == Op::range ? y : to->element->pair(y, x));
    }
    return all.finish();
  });
}

Code Compiler::restriction(const Formula& formula) {
  const Op op = formula->op;
  const bool is_of_domain = op == Op::domain_restriction || op == Op::domain_subtraction;
  const bool wanted = op == Op::domain_restriction || op == Op::range_restriction;
  const Formula& set = (*formula)[is_of_domain ? 0 : 1];
  const Formula& relation = (*formula)[is_of_domain ? 1 : 0];
  if (op == Op::domain_restriction && is_described(relation) && is_listable(set)) return graph(formula, set, relation);
  const Sort* sort = &sort_of(formula->type);
  if (is_described(set)) {
    const Test has = test(set);
    return filtered(relation, keep([=](Frame& frame, Word pair) {
                      const auto [x, y] = sort->element->parts(pair);
                      return has(frame, is_of_domain ? x : y);
                    }),
                    wanted);
  }
  return code([=, pairs = value(relation), members = value(set), of_set = &sort_of(set->type)](Frame& frame) {
    const Word chosen = members(frame);
    SetBuilder kept(*sort);
    for (const Word pair : sort->members(pairs(frame))) {
      const auto [x, y] = sort->element->parts(pair);
      if (of_set->contains(chosen, is_of_domain ? x : y) == wanted) kept.add(pair);
    }
    return kept.finish();
  });
}

Code Compiler::overriding(const Formula& formula) {
  return code(
      [old = value((*formula)[0]), changes = value((*formula)[1]), sort = &sort_of(formula->type)](Frame& frame) {
        const Word before = old(frame);
        const Word newer = changes(frame);
        SetBuilder all(*sort);
        for (const Word pair : sort->members(before)) {
          const Word x = sort->element->parts(pair).first;
          if (sort->around(newer, x).all([&](Word other) { return sort->element->parts(other).first != x; }))
            all.add(pair);
        }
        all.add_all(newer);
        return all.finish();
      });
}

Code Compiler::composition(const Formula& formula) {
  const auto [first, second] = stages_of(*formula);
  return code([pairs = value(first), images = mapping(second), from = &sort_of(first->type),
               ends = &sort_of(Type::set_of(range_type(formula))), to = &sort_of(formula->type),
               where = place(formula)](Frame& frame) -> Word {
    SetBuilder all(*to);
    for (const Word pair : from->members(pairs(frame))) {
      const auto [x, y] = from->element->parts(pair);
      for (const Word z : ends->members(images(frame, y))) all.add(to->element->pair(x, z));
      if (all.is_overfull()) return frame.fail(Trouble::too_large, where);
    }
    return all.finish();
  });
}

Code Compiler::product(const Formula& formula) {
  const Node& node = *formula;
  const Sort* left = &sort_of(node[0]->type);
  const Sort* right = &sort_of(node[1]->type);
  const Sort* to = &sort_of(node.type);
  const auto join = [=, op = node.op](SetBuilder& all, Word a, Word b) {
    const Sort& pair = *to->element;
    if (op == Op::product) {
      all.add(pair.pair(a, b));
      return;
    }
    const auto [x, y] = left->element->parts(a);
    const auto [u, v] = right->element->parts(b);
    if (op == Op::parallel_product) all.add(pair.pair(pair.left->pair(x, u), pair.right->pair(y, v)));
    if (op == Op::direct_product && x == u) all.add(pair.pair(x, pair.right->pair(y, v)));
  };
  return code([=, first = value(node[0]), second = value(node[1]), where = place(formula)](Frame& frame) -> Word {
    const Word a = first(frame);
    const Word b = second(frame);
    if (!may_build(frame, where, left->count(a) * right->count(b))) return 0;
    SetBuilder all(*to);
    for (const Word x : left->members(a)) {
      for (const Word y : right->members(b)) join(all, x, y);
    }
    return all.finish();
  });
}

// The pairs of a relation that begin in `domain`.
Code Compiler::graph(const Formula& formula, const Formula& domain, const Formula& relation) {
  return code([starts = value(domain), images = mapping(relation), from = &sort_of(domain->type),
               ends = &sort_of(Type::set_of(range_type(relation))), to = &sort_of(relation->type),
               where = place(formula)](Frame& frame) -> Word {
    SetBuilder all(*to);
    for (const Word x : from->members(starts(frame))) {
      for (const Word y : ends->members(images(frame, x))) all.add(to->element->pair(x, y));
      if (all.is_overfull()) return frame.fail(Trouble::too_large, where);
    }
    return all.finish();
  });
}

Mapping Compiler::mapping(const Formula& relation) {
  const Node& node = *relation;
  const Sort* to = &sort_of(Type::set_of(range_type(relation)));
  const auto of_argument = [&](const std::function<Code(const Formula&)>& images) -> Mapping {
    const Local argument(*this, domain_type(relation));
    return keep([slot = argument.slot, all = images(argument.name)](Frame& frame, Word x) {
      frame.slots[slot] = x;
      return all(frame);
    });
  };
  switch (node.op) {
    case Op::identity: return keep([to](Frame& /*frame*/, Word x) { return to->singleton(x); });
    case Op::first_projection:
    case Op::second_projection:
      return keep([to, from = &sort_of(domain_type(relation)), op = node.op](Frame& /*frame*/, Word pair) {
        return to->singleton(op == Op::first_projection ? from->parts(pair).first : from->parts(pair).second);
      });
    case Op::successor:
    case Op::predecessor:
      return of_argument([&](const Formula& x) {
        return value(make(Op::extension, {make(node.op == Op::successor ? Op::add : Op::subtract, {x, number(1)})}));
      });
    case Op::comprehension:
    case Op::lambda:
      if (node[1]->op != Op::maplet) return listed_mapping(relation);
      return of_argument([&](const Formula& x) {
        return comprehension(relation, {node[0], make(Op::equal, {(*node[1])[0], x})}, (*node[1])[1]);
      });
    case Op::product:
      return keep(
          [has = test(node[0]), all = value(node[1])](Frame& frame, Word x) { return has(frame, x) ? all(frame) : 0; });
    default: return is_described(relation) ? combined_mapping(relation) : listed_mapping(relation);
  }
}

Mapping Compiler::listed_mapping(const Formula& relation) {
  return keep([pairs = value(relation), sort = &sort_of(relation->type),
               to = &sort_of(Type::set_of(range_type(relation)))](Frame& frame, Word x) {
    SetBuilder all(*to);
    for (const Word pair : sort->around(pairs(frame), x)) {
      if (const auto [first, second] = sort->element->parts(pair); first == x) all.add(second);
    }
    return all.finish();
  });
}

Mapping Compiler::combined_mapping(const Formula& relation) {
  const Node& node = *relation;
  const Sort* to = &sort_of(Type::set_of(range_type(relation)));
  const auto kept_by = [&](const Formula& inner, Test has, bool wanted) -> Mapping {
    return keep([=, images = mapping(inner), pairs = &sort_of(node.type.element())](Frame& frame, Word x) {
      SetBuilder kept(*to);
      for (const Word y : to->members(images(frame, x))) {
        if (has(frame, pairs->pair(x, y)) == wanted) kept.add(y);
      }
      return kept.finish();
    });
  };
  switch (node.op) {
    case Op::set_union:
      return keep([to, a = mapping(node[0]), b = mapping(node[1])](Frame& frame, Word x) {
        return to->unite(a(frame, x), b(frame, x));
      });
    case Op::overriding:
      return keep([a = mapping(node[0]), b = mapping(node[1])](Frame& frame, Word x) {
        const Word newer = b(frame, x);
        return newer != 0 ? newer : a(frame, x);
      });
    case Op::set_intersection:
    case Op::set_difference: return kept_by(node[0], test(node[1]), node.op == Op::set_intersection);
    case Op::range_restriction:
    case Op::range_subtraction:
      return kept_by(node[0], test(make(Op::product, {whole_set(domain_type(relation)), node[1]})),
                     node.op == Op::range_restriction);
    case Op::domain_restriction:
    case Op::domain_subtraction:
      return keep([has = test(node[0]), images = mapping(node[1]), wanted = node.op == Op::domain_restriction](
                      Frame& frame, Word x) { return has(frame, x) == wanted ? images(frame, x) : 0; });
    case Op::forward_composition:
    case Op::backward_composition: {
      const auto [first, second] = stages_of(node);
      return keep([to, a = mapping(first), b = mapping(second), between = &sort_of(Type::set_of(range_type(first)))](
                      Frame& frame, Word x) { return image_under(frame, b, *between, *to, a(frame, x)); });
    }
    default: return listed_mapping(relation);
  }
}

}  // namespace hanrei::eventb::concrete

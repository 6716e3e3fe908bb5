#include <cmath>

#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/compiler/own_equality.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"

namespace hanrei::vdm::exec {
namespace {

Unary unary_for(Kind kind) {
  switch (kind) {
    case Kind::plus: return identity;
    case Kind::minus: return negate;
    case Kind::abs: return absolute;
    case Kind::floor: return floor_of;
    case Kind::card: return cardinality;
    case Kind::power: return power_set;
    case Kind::dunion: return union_of_all;
    case Kind::dinter: return intersection_of_all;
    case Kind::hd: return head;
    case Kind::tl: return tail;
    case Kind::len: return length;
    case Kind::elems: return elements;
    case Kind::inds: return indices;
    case Kind::reverse: return reversed;
    case Kind::conc: return concatenation_of_all;
    case Kind::dom: return domain;
    case Kind::rng: return range_of;
    case Kind::merge: return merge_all;
    case Kind::inverse: return inverse;
    default: return nullptr;
  }
}

std::pair<Op, Binary> binary_for(Kind kind) {
  switch (kind) {
    case Kind::add: return {Op::add, add};
    case Kind::subtract: return {Op::subtract, subtract};
    case Kind::multiply: return {Op::multiply, multiply};
    case Kind::div: return {Op::quotient, quotient};
    case Kind::mod: return {Op::modulo, modulo};
    case Kind::rem: return {Op::binary, remainder_of};
    case Kind::divide: return {Op::binary, divide};
    case Kind::range: return {Op::binary, set_range};
    case Kind::set_union: return {Op::binary, unite};
    case Kind::inter: return {Op::binary, intersect};
    case Kind::difference: return {Op::binary, set_minus};
    case Kind::concatenate: return {Op::binary, concatenate};
    case Kind::override: return {Op::binary, override_with};
    case Kind::munion: return {Op::binary, unite_maps};
    case Kind::domain_to: return {Op::binary, domain_to};
    case Kind::domain_by: return {Op::binary, domain_by};
    case Kind::range_to: return {Op::binary, range_to};
    case Kind::range_by: return {Op::binary, range_by};
    case Kind::compose: return {Op::compose, nullptr};
    case Kind::iterate: return {Op::iterate, nullptr};
    default: return {Op::nop, nullptr};
  }
}

bool is_tested_by_jumps(Kind kind) {
  return kind == Kind::logical_not || (kind >= Kind::less && kind <= Kind::psubset) ||
         (kind >= Kind::forall && kind <= Kind::exists1) || kind == Kind::is_type;
}

Value tuple_part(Value&& tuple, const Value& number) {
  if (std::ssize(expect(tuple, Tag::tuple)) < number.payload()) fail(brief(tuple) + " has no part " + brief(number));
  return tuple[number.payload() - 1];
}

}  // namespace

std::optional<Value> Compiler::literal(const Node& node) {
  switch (node.kind) {
    case Kind::boolean: return boolean(node.text == "true");
    case Kind::integer: return integer_from_digits(node.text);
    case Kind::character: return make_string(node.text)[0];
    case Kind::string: return make_string(node.text);
    case Kind::quote: return program_.quote_named(node.text);
    case Kind::nil: return nil();
    case Kind::undefined: return Value();
    case Kind::real: {
      const double number = std::strtod(node.text.c_str(), nullptr);
      return std::isfinite(number) ? std::optional(real(number)) : std::nullopt;
    }
    case Kind::minus:
      return node.parts[0]->kind == Kind::integer ? std::optional(negate(integer_from_digits(node.parts[0]->text)))
                                                  : std::nullopt;
    case Kind::map: return node.parts.empty() ? std::optional(make_cell(Tag::map, 0)) : std::nullopt;
    case Kind::set:
    case Kind::sequence:
    case Kind::tuple: break;
    default: return std::nullopt;
  }
  Value list = make_cell(node.kind == Kind::tuple ? Tag::tuple : Tag::sequence, node.parts.size());
  for (const Node* part : node.parts) {
    auto item = literal(*part);
    if (!item) return std::nullopt;
    add_item(list.cell(), std::move(*item));
  }
  return node.kind == Kind::set ? to_set(std::move(list)) : list;
}

void Compiler::refuse_hidden_equality(const Type* compared) {
  if (program_.has_equality_clauses() && hides_equality(compared)) refuse(equality_not_followed);
}

void Compiler::refuse_hidden_equality_in(const Node& node) {
  if (!program_.has_equality_clauses()) return;
  if (has_keys_that_hide_equality(node.type)) refuse(equality_not_followed);
  // These compare the values of keys that two maps share.
  const Kind kind = node.kind;
  if (kind == Kind::map_comprehension || kind == Kind::munion || kind == Kind::merge) refuse_hidden_equality(node.type);
  // These two forget the type of what they are given.
  if (kind == Kind::token) refuse_hidden_equality(node.parts[0]->type);
  for (const Type* argument : node.types) {
    if (kind == Kind::instantiate) refuse_hidden_equality(argument);
  }
  if (kind == Kind::apply && node.parts[0]->kind == Kind::instantiate) refuse_hidden_equality_in(*node.parts[0]);
}

Compiler::Operand Compiler::operand(const Node& node, int spare) {
  refuse_hidden_equality_in(node);
  if (const auto known = register_of(node)) return {*known};
  if (auto value = literal(node)) return constant(std::move(*value));
  const int to = spare >= 0 ? spare : fresh();
  into(node, to);
  return {to, true};
}

int Compiler::in_register(const Node& node) {
  const int to = fresh();
  into(node, to);
  return to;
}

bool Compiler::into_by_table(const Node& node, int to) {
  if (const auto known = register_of(node)) {
    emit(Op::move, to, {*known});
  } else if (auto value = literal(node)) {
    move(to, constant(std::move(*value)));
  } else if (const Unary function = unary_for(node.kind)) {
    unary(to, function, operand(*node.parts[0], to));
  } else if (const auto [op, calculate] = binary_for(node.kind); op != Op::nop) {
    const Operand left = operand(*node.parts[0], to);
    emit(op, to, left, operand(*node.parts[1], left.index == to ? -1 : to), {.binary = calculate});
  } else if (is_control(node)) {
    control(node, [&](const Node& body) { into(body, to); });
  } else if (is_tested_by_jumps(node.kind)) {
    const Label is_false = label();
    const Label end = label();
    branch(node, false, is_false);
    move(to, constant(boolean(true)));
    jump(end);
    place(is_false);
    move(to, constant(boolean(false)));
    place(end);
  } else {
    return false;
  }
  return true;
}

void Compiler::into(const Node& node, int to) {
  const Scope scope(*this, node.position);
  refuse_hidden_equality_in(node);
  if (into_by_table(node, to)) return;
  switch (node.kind) {
    case Kind::real: complain("the number is too large for a real", {0}); break;
    case Kind::thread_id: emit(Op::thread_id, to); break;
    case Kind::name:
    case Kind::old_name: load_name(node, to); break;
    case Kind::field: load_field(node, to); break;
    case Kind::instantiate: load_function(node, to); break;
    case Kind::history: load_history(node, to); break;
    case Kind::lambda: close({.form = Origin::Form::lambda, .node = &node, .types = routine_.origin.types}, to); break;
    case Kind::apply:
    case Kind::precondition_of: apply(node, to); break;
    case Kind::create: create(node, to); break;
    case Kind::set:
    case Kind::sequence:
    case Kind::map:
    case Kind::tuple:
    case Kind::record:
    case Kind::token: collect(node, to); break;
    case Kind::set_comprehension:
    case Kind::sequence_comprehension:
    case Kind::map_comprehension: comprehend(node, to); break;
    case Kind::select: binary(to, tuple_part, operand(*node.parts[0], to), constant(small(node.number))); break;
    case Kind::subsequence: {
      const Operand sequence = operand(*node.parts[0], to);
      const int bounds = fresh();
      open(bounds, Tag::tuple, 2);
      for (const Node* bound : std::span(node.parts).subspan(1)) emit(Op::push, bounds, operand(*bound));
      binary(to, subsequence, sequence, {bounds, true});
      break;
    }
    case Kind::mu:
      into(*node.parts[0], to);
      for (std::size_t i = 0; i < node.labels.size(); ++i)
        emit(Op::modify, to, operand(*node.parts[i + 1]), {0}, {.site = program_.field_site(node.labels[i])});
      emit(Op::seal, 0, {to});
      break;
    case Kind::narrow:
      into(*node.parts[0], to);
      check({to}, node.types[0]);
      break;
    case Kind::iota: {
      const Label otherwise = label();
      const Label end = label();
      find_unique(node, to, otherwise);
      jump(end);
      place(otherwise);
      complain("'iota' finds no value, or more than one", {0});
      place(end);
      break;
    }
    case Kind::is_of_class:
    case Kind::is_of_base_class:
    case Kind::same_class:
    case Kind::same_base_class: {
      const int base = base_for(to);
      into(*node.parts[0], base);
      if (node.parts.size() > 1) in_register(*node.parts[1]);
      const Class* named = node.types.empty() ? nullptr : node.types[0]->object_class;
      emit(Op::relate, base, {0}, {static_cast<int>(node.kind)}, {.object_class = named});
      move(to, {base, true});
      break;
    }
    case Kind::left_to_subclasses:
      complain(routine_.name + " is left to subclasses, and the class of this object does not define it", {0});
      break;
    case Kind::not_yet_specified: refuse(routine_.name + " is not yet specified"); break;
    default: refuse("this cannot be evaluated as an expression");
  }
}

void Compiler::collect(const Node& node, int to) {
  const Kind kind = node.kind;
  const Tag tag = kind == Kind::tuple    ? Tag::tuple
                  : kind == Kind::record ? Tag::record
                  : kind == Kind::token  ? Tag::token
                                         : Tag::sequence;
  open(to, tag, node.parts.size(), kind == Kind::record ? run_type(*node.types[0])->record : nullptr);
  for (const Node* part : node.parts) {
    const Scope scope(*this, at_);
    emit(Op::push, to, operand(*part));
  }
  if (kind == Kind::record) emit(Op::seal, 0, {to});
  if (kind == Kind::set || kind == Kind::map) binary(to, kind == Kind::set ? to_set : to_map, {to, true}, {0});
}

void Compiler::comprehend(const Node& node, int to) {
  const Label done = label();
  open(to, Tag::sequence, 4);
  const Label next = generate(node.binds, node.parts.back(), done);
  for (const Node* part : std::span(node.parts).first(node.parts.size() - 1)) emit(Op::push, to, operand(*part));
  jump(next);
  place(done);
  if (node.kind != Kind::sequence_comprehension)
    binary(to, node.kind == Kind::set_comprehension ? to_set : to_map, {to, true}, {0});
}

void Compiler::find_unique(const Node& node, int to, Label otherwise) {
  const Label done = label();
  const Label first = label();
  move(to, constant(nothing()));
  const Label next = generate(node.binds, nullptr, done);
  const int element = last_element_;
  refuse_hidden_equality(node.binds[0].kind == BindKind::type ? node.binds[0].type : node.binds[0].source->type);
  branch(*node.parts[0], false, next);
  jump_if_same({to}, nothing(), true, first);
  if (node.kind == Kind::exists1 && node.binds[0].kind == BindKind::sequence) jump(otherwise);
  jump(Op::jump_equal, otherwise, {to}, {element}).sense = false;
  place(first);
  move(to, {element});
  jump(next);
  place(done);
  jump_if_same({to}, nothing(), true, otherwise);
}

void Compiler::branch(const Node& node, bool sense, Label target) {
  const Scope scope(*this, node.position);
  const Kind kind = node.kind;
  if (kind == Kind::logical_not) {
    branch(*node.parts[0], !sense, target);
  } else if (kind >= Kind::less && kind <= Kind::not_equal) {
    branch_on_comparison(node, sense, target);
  } else if (kind >= Kind::logical_and && kind <= Kind::equivalent) {
    branch_on_logic(node, sense, target);
  } else if (kind >= Kind::in_set && kind <= Kind::psubset) {
    branch_on_membership(node, sense != (kind == Kind::not_in_set), target);
  } else if (kind >= Kind::forall && kind <= Kind::exists1) {
    branch_on_quantifier(node, sense, target);
  } else if (kind == Kind::is_type) {
    jump(Op::jump_is, target, operand(*node.parts[0]), {0}, {.type = run_type(*node.types[0])}).sense = sense;
  } else {
    jump(Op::jump_if, target, operand(node), {0}).sense = sense;
  }
}

void Compiler::branch_on_logic(const Node& node, bool sense, Label target) {
  if (node.kind == Kind::equivalent) {
    const Relation agree = [](const Value& left, const Value& right) {
      return expect(left, Tag::boolean).word() == expect(right, Tag::boolean).word();
    };
    const Operand left = operand(*node.parts[0]);
    jump(Op::jump_related, target, left, operand(*node.parts[1]), {.relation = agree}).sense = sense;
    return;
  }
  const Label past = label();
  const bool settled_as = node.kind != Kind::logical_and;
  branch(*node.parts[0], node.kind == Kind::logical_or, settled_as == sense ? target : past);
  branch(*node.parts[1], sense, target);
  place(past);
}

void Compiler::branch_by_clause(const Definition& clause, Operand left, Operand right, bool sense, Label target) {
  const int base = fresh(3);
  move(base + 1, left.kept());
  move(base + 2, right.kept());
  emit(Op::call, base, {0}, {0}, {.routine = &program_.routine(clause)});
  jump(Op::jump_if, target, {base}, {0}).sense = sense;
}

void Compiler::branch_on_comparison(const Node& node, bool sense, Label target) {
  Operand left = operand(*node.parts[0]);
  Operand right = operand(*node.parts[1]);
  const Kind kind = node.kind;
  if (kind == Kind::greater || kind == Kind::greater_equal) std::swap(left, right);
  if (kind == Kind::not_equal) sense = !sense;
  const bool is_strict = kind == Kind::less || kind == Kind::greater;
  const bool is_order = kind < Kind::equal;
  const Definition* order = is_order && node.definition != nullptr ? node.definition->order : nullptr;
  if (is_order && order == nullptr) {
    jump(is_strict ? Op::jump_less : Op::jump_less_equal, target, left, right).sense = sense;
    return;
  }
  const Label past = label();
  if (is_strict) {
    branch_by_clause(*order, left, right, sense, target);
  } else {
    if (order != nullptr) branch_by_clause(*order, left, right, true, sense ? target : past);
    const Definition* equality = equality_of(node.parts[0]->type);
    if (equality == nullptr) equality = equality_of(node.parts[1]->type);
    if (equality == nullptr) {
      for (const Node* side : node.parts) refuse_hidden_equality(side->type);
    } else {
      const Label plainly = label();
      const RunType* type = run_type(*equality->type->parts[0]);
      for (const Operand side : {left, right}) jump(Op::jump_is, plainly, side.kept(), {0}, {.type = type});
      branch_by_clause(*equality, left, right, sense, target);
      jump(past);
      place(plainly);
    }
    jump(kind == Kind::not_equal ? Op::jump_same : Op::jump_equal, target, left, right).sense = sense;
  }
  place(past);
}

void Compiler::branch_on_membership(const Node& node, bool sense, Label target) {
  for (const Node* side : node.parts) refuse_hidden_equality(side->type);
  const Node* whole = node.parts[1];
  Relation relation = node.kind == Kind::subset ? is_subset : node.kind == Kind::psubset ? is_proper_subset : is_in_set;
  const Operand member = operand(*node.parts[0]);
  if (relation == is_in_set && whole->kind == Kind::range) {
    const int bounds = fresh();
    open(bounds, Tag::tuple, 2);
    for (const Node* bound : whole->parts) emit(Op::push, bounds, operand(*bound));
    relation = [](const Value& number, const Value& ends) {
      return is_whole(number) && compare_numbers(ends[0], number) <= 0 && compare_numbers(number, ends[1]) <= 0;
    };
    jump(Op::jump_related, target, member, {bounds, true}, {.relation = relation}).sense = sense;
    return;
  }
  if (relation == is_in_set) {
    if (whole->kind == Kind::dom) relation = is_in_domain;
    if (whole->kind == Kind::elems) relation = is_in_elements;
    if (whole->kind == Kind::inds) relation = is_in_indices;
    if (whole->kind == Kind::power)
      relation = [](const Value& part, const Value& set) { return part.is(Tag::set) && is_subset(part, set); };
    if (relation != is_in_set) whole = whole->parts[0];
  }
  jump(Op::jump_related, target, member, operand(*whole), {.relation = relation}).sense = sense;
}

void Compiler::branch_on_quantifier(const Node& node, bool sense, Label target) {
  const Label past = label();
  const bool found_means = node.kind != Kind::forall;
  const Label none = found_means == sense ? past : target;
  if (node.kind == Kind::exists1) {
    find_unique(node, fresh(), none);
  } else {
    const Label next = generate(node.binds, nullptr, none);
    branch(*node.parts[0], !found_means, next);
  }
  if (found_means == sense) jump(target);
  place(past);
}

}  // namespace hanrei::vdm::exec

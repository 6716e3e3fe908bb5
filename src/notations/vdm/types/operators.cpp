#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/types/checker.hpp"

namespace hanrei::vdm {
namespace {

// The type whose `ord` clause orders these values, or null.
Definition* ordering_type(const Type& type) {
  if (type.kind == TypeKind::optional) return ordering_type(*type.parts[0]);
  for (const Type* behind = &type; behind->definition != nullptr; behind = behind->definition->type) {
    if (behind->definition->order != nullptr) return behind->definition;
    if (behind->kind != TypeKind::named) break;
  }
  return nullptr;
}

bool is_never_empty(const Type& type) {
  return std::ranges::all_of(alternatives(type), [](const Type* one) { return one->non_empty; });
}

}  // namespace

Type* Checker::holding(TypeKind kind, std::vector<Type*> parts, bool non_empty) {
  Type* type = spec_.make_type(kind, std::move(parts));
  type->non_empty = non_empty;
  return type;
}

// The type of a part of those values of `type` that are of this kind, and perhaps size. Null if there are none.
Type* Checker::part_of(const Type& type, TypeKind kind, std::size_t index, std::size_t size) {
  Type* result = nullptr;
  for (const Type* one : alternatives(type)) {
    if (one->vacant) return vacant_;
    if (one->kind == TypeKind::any || one->kind == TypeKind::variable) return basic(TypeKind::any);
    if (one->kind != kind || index >= one->parts.size() || (size != 0 && size != one->parts.size())) continue;
    result = result == nullptr ? one->parts[index] : unite(spec_, result, one->parts[index]);
  }
  return result;
}

Type* Checker::operand_part(const Node& operand, const Type& type, TypeKind kind, std::size_t index) {
  if (Type* part = part_of(type, kind, index)) return part;
  const std::string_view noun = kind == TypeKind::set ? "set" : (kind == TypeKind::map ? "map" : "sequence");
  error(operand.position, fmt::format("{} must be a {}, but is {}",
                                      &type == operand.type ? "this" : "each element of this", noun, type_text(type)));
  return basic(TypeKind::any);
}

// The widest kind of number that the operand may be.
TypeKind Checker::number_kind(const Node& operand) {
  TypeKind widest = TypeKind::any;
  for (const Type* one : alternatives(*operand.type)) {
    if (one->kind == TypeKind::any || one->kind == TypeKind::variable) return TypeKind::real;
    if (is_number(one->kind)) widest = std::max(widest, one->kind);
  }
  if (widest != TypeKind::any) return widest;
  error(operand.position, "this must be a number, but is " + type_text(*operand.type));
  return TypeKind::real;
}

Type* Checker::unary(Node& node) {
  const Node& operand = *node.parts[0];
  const Type& type = *check(*node.parts[0]);
  const auto part = [&](TypeKind kind, std::size_t index = 0) { return operand_part(operand, type, kind, index); };
  const auto inner = [&](TypeKind outer, TypeKind kind, std::size_t index = 0) {
    return operand_part(operand, *part(outer), kind, index);
  };
  switch (node.kind) {
    case Kind::plus: return basic(number_kind(operand));
    case Kind::minus: return basic(std::max(number_kind(operand), TypeKind::integer));
    case Kind::abs: return basic(number_kind(operand) == TypeKind::integer ? TypeKind::nat : number_kind(operand));
    case Kind::floor: return basic(std::min(number_kind(operand), TypeKind::integer));
    case Kind::logical_not:
      compare(operand, *basic(TypeKind::boolean), "the operand of 'not'");
      return basic(TypeKind::boolean);
    case Kind::card: part(TypeKind::set); return basic(TypeKind::nat);
    case Kind::len: part(TypeKind::sequence); return basic(TypeKind::nat);
    case Kind::power: return holding(TypeKind::set, {holding(TypeKind::set, {part(TypeKind::set)})}, true);
    case Kind::dunion:
    case Kind::dinter: return holding(TypeKind::set, {inner(TypeKind::set, TypeKind::set)});
    case Kind::hd: return part(TypeKind::sequence)->vacant ? basic(TypeKind::any) : part(TypeKind::sequence);
    case Kind::tl:
    case Kind::reverse: return holding(TypeKind::sequence, {part(TypeKind::sequence)});
    case Kind::elems: return holding(TypeKind::set, {part(TypeKind::sequence)}, is_never_empty(type));
    case Kind::inds: part(TypeKind::sequence); return holding(TypeKind::set, {basic(TypeKind::nat1)});
    case Kind::conc: return holding(TypeKind::sequence, {inner(TypeKind::sequence, TypeKind::sequence)});
    case Kind::dom: return holding(TypeKind::set, {part(TypeKind::map)});
    case Kind::rng: return holding(TypeKind::set, {part(TypeKind::map, 1)});
    case Kind::merge:
      return holding(TypeKind::map, {inner(TypeKind::set, TypeKind::map), inner(TypeKind::set, TypeKind::map, 1)});
    default: return holding(TypeKind::map, {part(TypeKind::map, 1), part(TypeKind::map)});
  }
}

Type* Checker::arithmetic(Node& node) {
  const Type& first = *node.parts[0]->type;
  const TypeKind right = number_kind(*node.parts[1]);
  if (node.kind == Kind::iterate) {
    if (unnamed(first).kind == TypeKind::any || unnamed(first).kind == TypeKind::variable) return basic(TypeKind::any);
    if (part_of(first, TypeKind::function, 0) != nullptr) return node.parts[0]->type;
    if (Type* key = part_of(first, TypeKind::map, 0))
      return holding(TypeKind::map, {key, unite(spec_, key, part_of(first, TypeKind::map, 1))});
  }
  const TypeKind left = number_kind(*node.parts[0]);
  const TypeKind wider = std::max(left, right);
  switch (node.kind) {
    case Kind::add: return basic(wider == TypeKind::nat ? std::min(left, right) : wider);
    case Kind::multiply: return basic(wider);
    case Kind::subtract: return basic(std::max(wider, TypeKind::integer));
    case Kind::divide: return basic(TypeKind::real);
    case Kind::iterate: return basic(right <= TypeKind::nat ? left : TypeKind::real);
    case Kind::mod: return basic(right <= TypeKind::nat ? TypeKind::nat : TypeKind::integer);
    default: return basic(wider <= TypeKind::nat ? TypeKind::nat : TypeKind::integer);
  }
}

Type* Checker::relation(Node& node) {
  const Node& left = *node.parts[0];
  const Node& right = *node.parts[1];
  Type* boolean = basic(TypeKind::boolean);
  const Type* first = left.type;
  const Type* second = right.type;
  if (node.kind <= Kind::greater_equal) {
    node.definition = ordering_type(*first) != nullptr ? ordering_type(*first) : ordering_type(*second);
    if (node.definition == nullptr) {
      number_kind(left);
      number_kind(right);
      return boolean;
    }
  } else if (node.kind >= Kind::logical_and && node.kind <= Kind::equivalent) {
    compare(left, *boolean, "a condition");
    compare(right, *boolean, "a condition");
    return boolean;
  } else if (node.kind >= Kind::in_set) {
    second = operand_part(right, *second, TypeKind::set);
    if (node.kind >= Kind::subset) first = operand_part(left, *first, TypeKind::set);
  }
  if (may_be(*first, *second)) return boolean;
  const std::string message =
      fmt::format("this compares {} with {}, which have no value in common", type_text(*first), type_text(*second));
  const auto is_constant = [](const Type* type) {
    return type->kind == TypeKind::nil || type->kind == TypeKind::quote;
  };
  if (node.kind > Kind::equal || is_constant(first) || is_constant(second)) {
    warn(node.position, message, "never-equal");
  } else {
    error(node.position, message);
  }
  return boolean;
}

Type* Checker::combination(Node& node) {
  const auto part = [&](std::size_t operand, TypeKind kind, std::size_t index = 0) {
    return operand_part(*node.parts[operand], *node.parts[operand]->type, kind, index);
  };
  const auto both = [&](TypeKind kind, std::size_t index = 0) {
    Type* first = part(0, kind, index);
    return unite(spec_, first, part(1, kind, index));
  };
  const Type& left = *node.parts[0]->type;
  const bool non_empty = is_never_empty(left) || is_never_empty(*node.parts[1]->type);
  switch (node.kind) {
    case Kind::set_union: return holding(TypeKind::set, {both(TypeKind::set)}, non_empty);
    case Kind::inter:
    case Kind::difference: part(1, TypeKind::set); return holding(TypeKind::set, {part(0, TypeKind::set)});
    case Kind::concatenate: return holding(TypeKind::sequence, {both(TypeKind::sequence)}, non_empty);
    case Kind::override:
      if (Type* element = part_of(left, TypeKind::sequence, 0)) {
        if (part_of(left, TypeKind::map, 0) != nullptr) return basic(TypeKind::any);
        return holding(TypeKind::sequence, {unite(spec_, element, part(1, TypeKind::map, 1))});
      }
      [[fallthrough]];
    case Kind::munion: return holding(TypeKind::map, {both(TypeKind::map), both(TypeKind::map, 1)});
    case Kind::domain_to:
    case Kind::domain_by:
      part(0, TypeKind::set);
      return holding(TypeKind::map, {part(1, TypeKind::map), part(1, TypeKind::map, 1)});
    case Kind::range_to:
    case Kind::range_by:
      part(1, TypeKind::set);
      return holding(TypeKind::map, {part(0, TypeKind::map), part(0, TypeKind::map, 1)});
    default: return composition(node);
  }
}

Type* Checker::composition(Node& node) {
  const Node& outer = *node.parts[0];
  const Node& inner = *node.parts[1];
  Type* result = part_of(*outer.type, TypeKind::function, 1, 2);
  Type* parameter = part_of(*inner.type, TypeKind::function, 0, 2);
  if (result == nullptr || parameter == nullptr)
    return holding(TypeKind::map, {operand_part(inner, *inner.type, TypeKind::map),
                                   operand_part(outer, *outer.type, TypeKind::map, 1)});
  const bool may_be_maps =
      part_of(*outer.type, TypeKind::map, 0) != nullptr && part_of(*inner.type, TypeKind::map, 0) != nullptr;
  return may_be_maps ? basic(TypeKind::any) : holding(TypeKind::function, {parameter, result});
}

}  // namespace hanrei::vdm

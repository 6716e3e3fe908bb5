#include "notations/vdm/java/java_type.hpp"

#include <algorithm>
#include <ranges>

namespace hanrei::vdm::javagen {
namespace {

using OpenNames = std::vector<const Definition*>;

constexpr std::size_t most_names = 12;

// Goes behind a name, unless it is being defined in terms of itself.
template <typename Result>
Result behind_name(const Type& type, OpenNames& open, Result if_recursive, Result (*visit)(const Type&, OpenNames&)) {
  if (open.size() == most_names || std::ranges::find(open, type.definition) != open.end()) return if_recursive;
  open.push_back(type.definition);
  Result result = visit(*type.definition->type, open);
  open.pop_back();
  return result;
}

JavaType translated(const Type& type, OpenNames& open) {
  if (type.kind == TypeKind::record) return {.form = Form::record, .record = type.definition};
  std::vector<JavaType> parts;
  parts.reserve(type.parts.size());
  for (const Type* part : type.parts) parts.push_back(translated(*part, open));
  switch (type.kind) {
    case TypeKind::any: return {type.vacant ? Form::vacant : Form::any};
    case TypeKind::unit: return {Form::nothing};
    case TypeKind::nil: return {Form::null};
    case TypeKind::boolean: return {Form::boolean};
    case TypeKind::rational:
    case TypeKind::real: return {Form::real};
    case TypeKind::character: return {Form::character};
    case TypeKind::token: return {Form::token};
    case TypeKind::quote: return {Form::quote};
    case TypeKind::sequence:
      return parts[0].form == Form::character && !parts[0].nullable ? JavaType{Form::text}
                                                                    : holder(Form::sequence, parts);
    case TypeKind::set: return holder(Form::set, parts);
    case TypeKind::map: return holder(Form::map, parts);
    case TypeKind::product: return holder(Form::tuple, parts);
    case TypeKind::function:
    case TypeKind::operation: return holder(Form::function, parts);
    case TypeKind::optional: return join(parts[0], {Form::null});
    case TypeKind::choice:
      for (const JavaType& part : std::vector(parts)) parts[0] = join(parts[0], part);
      return parts[0];
    case TypeKind::named: return behind_name(type, open, JavaType{}, translated);
    case TypeKind::object: return {.form = Form::object, .object_class = type.object_class};
    case TypeKind::variable: return {.form = Form::variable, .variable = type.name};
    default: return {Form::integer};
  }
}

bool is_implied(const Type& type, OpenNames& open) {
  switch (type.kind) {
    case TypeKind::nat1:
    case TypeKind::nat:
    case TypeKind::quote:
    case TypeKind::choice: return false;
    case TypeKind::record:
    case TypeKind::function:
    case TypeKind::operation: return true;
    case TypeKind::named:
      return type.definition->type->kind == TypeKind::record ||
             (type.definition->invariant == nullptr && behind_name(type, open, false, is_implied));
    default:
      return !type.non_empty && !type.injective &&
             std::ranges::all_of(type.parts, [&](const Type* part) { return is_implied(*part, open); });
  }
}

bool is_restricted(const Type& type, OpenNames& open) {
  if (type.kind == TypeKind::record) return false;
  if (type.kind != TypeKind::named)
    return std::ranges::any_of(type.parts, [&](const Type* part) { return is_restricted(*part, open); });
  return type.definition->type->kind != TypeKind::record &&
         (type.definition->invariant != nullptr || open.size() == most_names ||
          behind_name(type, open, false, is_restricted));
}

bool holds_objects(const Type& type, OpenNames& open) {
  if (type.kind == TypeKind::named) return open.size() == most_names || behind_name(type, open, false, holds_objects);
  return type.kind == TypeKind::object || type.kind == TypeKind::any ||
         std::ranges::any_of(type.parts, [&](const Type* part) { return holds_objects(*part, open); });
}

JavaType join_present(const JavaType& first, const JavaType& second) {
  const auto is_numeric = [](const JavaType& type) { return type.form == Form::integer || type.form == Form::real; };
  const auto characters = holder(Form::sequence, {{Form::character}});
  if (is_numeric(first) && is_numeric(second)) return {std::max(first.form, second.form)};
  if (first.form == Form::text && second.form == Form::sequence)
    return second.parts[0].form == Form::vacant ? first : join(characters, second);
  if (first.form == Form::sequence && second.form == Form::text) return join_present(second, first);
  if (first.form != second.form || first.parts.size() != second.parts.size()) return {};
  if (first.form == Form::object) {
    for (const Class* ancestor : first.object_class->lineage | std::views::reverse) {
      const auto has_one_parent = [](const Class* subject) { return subject->parents.size() < 2; };
      if (!descends_from(*second.object_class, *ancestor)) continue;
      const bool is_plain = std::ranges::all_of(first.object_class->lineage, has_one_parent) &&
                            std::ranges::all_of(second.object_class->lineage, has_one_parent);
      if (is_plain || ancestor == first.object_class || ancestor == second.object_class)
        return {.form = Form::object, .object_class = ancestor};
    }
    return {};
  }
  if (first.parts.empty() || first.form == Form::function) return is_same(first, second) ? first : JavaType{};
  JavaType both = first;
  for (std::size_t i = 0; i < both.parts.size(); ++i) both.parts[i] = boxed(join(first.parts[i], second.parts[i]));
  return both;
}

}  // namespace

JavaType java_type(const Type& type) {
  OpenNames open;
  return translated(type, open);
}

JavaType boxed(JavaType type) {
  if (type.form == Form::nothing || type.form == Form::null) return {};
  type.boxed = true;
  return type;
}

JavaType holder(Form form, std::vector<JavaType> parts) {
  for (JavaType& part : parts) part = boxed(part);
  return {form, std::move(parts)};
}

JavaType join(const JavaType& first, const JavaType& second) {
  if (first.form == Form::vacant) return second;
  if (second.form == Form::vacant) return first;
  JavaType both = first.form == Form::null ? second : (second.form == Form::null ? first : join_present(first, second));
  both.nullable = first.nullable || second.nullable || first.form == Form::null || second.form == Form::null;
  both.boxed = both.nullable;
  return both;
}

JavaType instantiated(JavaType type, const std::vector<std::string>& variables,
                      const std::vector<JavaType>& arguments) {
  for (std::size_t i = 0; i < variables.size() && type.form == Form::variable; ++i) {
    if (variables[i] != type.variable) continue;
    JavaType argument = i < arguments.size() ? boxed(arguments[i]) : JavaType{};
    argument.nullable |= type.nullable;
    return argument;
  }
  for (JavaType& part : type.parts) part = instantiated(part, variables, arguments);
  return type;
}

bool is_same(const JavaType& first, const JavaType& second) {
  return first.form == second.form && first.object_class == second.object_class && first.record == second.record &&
         first.variable == second.variable && std::ranges::equal(first.parts, second.parts, is_same);
}

bool has_same_erasure(const JavaType& first, const JavaType& second) {
  return first.form == second.form && first.object_class == second.object_class && first.record == second.record &&
         first.parts.size() == second.parts.size();
}

bool needs_rebuilding(const JavaType& from, const JavaType& to) {
  if (from.form == Form::vacant || from.form == Form::null || to.form == Form::vacant || to.form == Form::variable)
    return false;
  // A function that is held as an Object takes and gives Objects.
  if (to.form == Form::any)
    return !from.parts.empty() && needs_rebuilding(from, holder(from.form, std::vector<JavaType>(from.parts.size())));
  if (from.form != to.form || from.parts.size() != to.parts.size()) {
    const bool has_two_forms = to.form == Form::integer || to.form == Form::real || to.form == Form::text ||
                               to.form == Form::sequence || to.form == Form::tuple;
    return has_two_forms ||
           (!to.parts.empty() && needs_rebuilding(holder(to.form, std::vector<JavaType>(to.parts.size())), to));
  }
  for (std::size_t i = 0; i < to.parts.size(); ++i) {
    const bool is_parameter = to.form == Form::function && i + 1 < to.parts.size();
    if (is_parameter ? needs_rebuilding(to.parts[i], from.parts[i]) : needs_rebuilding(from.parts[i], to.parts[i]))
      return true;
  }
  return false;
}

bool may_hold_objects(const Type& type) {
  OpenNames open;
  return holds_objects(type, open);
}

bool is_implied_by_java(const Type& type) {
  OpenNames open;
  return is_implied(type, open);
}

bool has_invariant(const Type& type) {
  OpenNames open;
  return is_restricted(type, open);
}

}  // namespace hanrei::vdm::javagen

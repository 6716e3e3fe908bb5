#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/types/checker.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {
namespace {

TypeKind shape_matched_by(PatternKind kind) {
  switch (kind) {
    case PatternKind::set:
    case PatternKind::set_union: return TypeKind::set;
    case PatternKind::sequence:
    case PatternKind::concatenation: return TypeKind::sequence;
    case PatternKind::tuple: return TypeKind::product;
    default: return TypeKind::map;
  }
}

void replace_variable(Pattern& pattern, const Definition* old, Definition* variable) {
  if (pattern.variable == old) pattern.variable = variable;
  for (Pattern* part : pattern.parts) replace_variable(*part, old, variable);
}

// A type that is inferred can hold an earlier one twice over, and so double with each name.
bool is_within_limits(const Type& type, int depth, int& parts) {
  constexpr int deepest_type = 1000;
  constexpr int most_parts = 100'000;
  if (depth > deepest_type || ++parts > most_parts) return false;
  return type.kind == TypeKind::record ||
         std::ranges::all_of(type.parts, [&](const Type* part) { return is_within_limits(*part, depth + 1, parts); });
}

}  // namespace

// The locals from `scope` on belong to the same pattern or list of parameters.
void Checker::bind_pattern(Pattern& pattern, Type* type, std::size_t scope) {
  pattern.matched = type;
  switch (pattern.kind) {
    case PatternKind::ignore: return;
    case PatternKind::name: bind_name(pattern, type, scope); return;
    case PatternKind::value: {
      // Its expression does not see the names beside it.
      const Definitions beside(here_.locals.begin() + static_cast<std::ptrdiff_t>(scope), here_.locals.end());
      here_.locals.resize(scope);
      if (!may_be(*check(*pattern.value), *type))
        warn(pattern.position, "this never matches a value of type " + type_text(*type), "no-match");
      here_.locals.insert(here_.locals.end(), beside.begin(), beside.end());
      return;
    }
    case PatternKind::record:
    case PatternKind::object: bind_structure(pattern, type, scope); return;
    default: break;
  }
  const TypeKind shape = shape_matched_by(pattern.kind);
  const std::size_t size = shape == TypeKind::product ? pattern.parts.size() : 0;
  if (part_of(*type, shape, 0, size) == nullptr) {
    error(pattern.position, "this pattern cannot match a value of type " + type_text(*type));
    type = basic(TypeKind::any);
  }
  const bool splits = pattern.kind >= PatternKind::set_union && pattern.kind <= PatternKind::map_union;
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    Type* part =
        part_of(*type, shape, shape == TypeKind::product ? i : (shape == TypeKind::map && !splits ? i % 2 : 0), size);
    if (splits)
      part = shape == TypeKind::map ? holding(shape, {part, part_of(*type, shape, 1)}) : holding(shape, {part});
    bind_pattern(*pattern.parts[i], part, scope);
  }
}

void Checker::bind_name(Pattern& pattern, Type* type, std::size_t scope) {
  if (int parts = 0; !is_within_limits(*type, 0, parts)) {
    error(pattern.position,
          fmt::format("the type of '{}' is past the limit of 100,000 parts, nested 1,000 deep", pattern.name));
    type = basic(TypeKind::any);
  }
  if (type->vacant) type = basic(TypeKind::any);
  if (pattern.variable != nullptr && pattern.variable->kind == DefinitionKind::constant) {
    pattern.variable->type = type;
    return;
  }
  const auto beside = std::span(here_.locals).subspan(scope);
  const auto earlier = std::ranges::find(beside, pattern.name, &Definition::name);
  pattern.repeats = earlier != beside.end();
  if (pattern.repeats) {
    pattern.variable = *earlier;
    return;
  }
  pattern.variable = spec_.make_definition(DefinitionKind::local, pattern.position, pattern.name, here_.owner);
  pattern.variable->type = type;
  here_.locals.push_back(pattern.variable);
}

// Turns the name of a record into the record, or gives null.
const Type* Checker::resolve_record(Type*& type) {
  resolve(*type);
  while (type->kind == TypeKind::named && unnamed(*type).kind == TypeKind::record) type = type->definition->type;
  if (type->kind == TypeKind::record) return type;
  if (type->kind != TypeKind::any) error(type->position, fmt::format("'{}' is not a record type", type->name));
  return nullptr;
}

void Checker::bind_structure(Pattern& pattern, Type* type, std::size_t scope) {
  std::vector<Type*> parts(pattern.parts.size(), basic(TypeKind::any));
  if (pattern.kind == PatternKind::object) {
    resolve(*pattern.type);
    if (pattern.type->kind != TypeKind::object)
      error(pattern.position, fmt::format("'{}' is not a class", pattern.type->name));
    for (std::size_t i = 0; i < parts.size() && pattern.type->kind == TypeKind::object; ++i) {
      Node& member = *pattern.members[i];
      const Definitions found = members_named(*pattern.type->object_class, member.text);
      if (found.empty()) fail_unknown(member, pattern.type->object_class);
      if (!found.empty()) parts[i] = member.type = use(member, fitting(member, found, nullptr));
    }
  } else if (const Type* record = resolve_record(pattern.type)) {
    if (record->parts.size() == parts.size()) {
      parts = record->parts;
    } else {
      error(pattern.position, fmt::format("'{}' has {}, but this pattern has {}", record->name,
                                          counted(record->parts.size(), "field"), parts.size()));
    }
  }
  if (!may_be(*pattern.type, *type))
    error(pattern.position, "this pattern cannot match a value of type " + type_text(*type));
  for (std::size_t i = 0; i < parts.size(); ++i) bind_pattern(*pattern.parts[i], parts[i], scope);
}

// No source sees the names of the binds beside it. A bare pattern matches `otherwise`.
void Checker::bind_all(std::span<Bind> binds, Type* otherwise) {
  std::vector<Type*> types;
  for (const Bind& bind : binds) {
    if (bind.kind == BindKind::type) resolve(*bind.type);
    if (bind.source == nullptr) {
      types.push_back(bind.kind == BindKind::type ? bind.type : otherwise);
    } else {
      types.push_back(operand_part(*bind.source, *check(*bind.source),
                                   bind.kind == BindKind::set ? TypeKind::set : TypeKind::sequence));
    }
  }
  const std::size_t scope = here_.locals.size();
  for (std::size_t i = 0; i < binds.size(); ++i) {
    for (Pattern* pattern : binds[i].patterns) bind_pattern(*pattern, types[i], scope);
  }
}

void Checker::bind_alternatives(Arm& arm, Type* subject) {
  const std::size_t scope = here_.locals.size();
  Definitions shared;
  for (Pattern* pattern : arm.patterns) {
    bind_pattern(*pattern, subject, scope);
    for (Definition* variable : std::span(here_.locals).subspan(scope)) {
      const auto earlier = std::ranges::find(shared, variable->name, &Definition::name);
      if (earlier == shared.end()) {
        shared.push_back(variable);
      } else {
        (*earlier)->type = unite(spec_, (*earlier)->type, variable->type);
        replace_variable(*pattern, variable, *earlier);
      }
    }
    here_.locals.resize(scope);
  }
  here_.locals.insert(here_.locals.end(), shared.begin(), shared.end());
}

}  // namespace hanrei::vdm

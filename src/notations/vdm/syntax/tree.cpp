#include "notations/vdm/syntax/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace hanrei::vdm {
namespace {

std::string operand_text(const Type& type) {
  const bool loose = type.kind == TypeKind::product || type.kind == TypeKind::choice ||
                     type.kind == TypeKind::function || type.kind == TypeKind::operation;
  return loose ? "(" + type_text(type) + ")" : type_text(type);
}

std::string joined_types(std::span<Type* const> types, std::string_view separator) {
  std::string text;
  for (const Type* type : types) text += fmt::format("{}{}", text.empty() ? "" : separator, operand_text(*type));
  return text.empty() ? "()" : text;
}

void add_values_in(const Pattern& pattern, std::vector<Node*>& nodes) {
  if (pattern.value != nullptr) nodes.push_back(pattern.value);
  for (const Pattern* part : pattern.parts) add_values_in(*part, nodes);
}

void add_nodes_in(const Bind& bind, std::vector<Node*>& nodes) {
  nodes.push_back(bind.source);
  for (const Pattern* pattern : bind.patterns) add_values_in(*pattern, nodes);
}

}  // namespace

Node* Spec::make_node(Kind kind, Position position, std::vector<Node*> parts) {
  Node& node = nodes.emplace_back();
  node.kind = kind;
  node.position = position;
  node.parts = std::move(parts);
  return &node;
}

Pattern* Spec::make_pattern(PatternKind kind, Position position) {
  return &patterns.emplace_back(Pattern{.kind = kind, .position = position});
}

Type* Spec::make_type(TypeKind kind, std::vector<Type*> parts) {
  return &types.emplace_back(Type{.kind = kind, .parts = std::move(parts)});
}

Definition* Spec::make_definition(DefinitionKind kind, Position position, std::string name, Class* owner) {
  Definition& definition = definitions.emplace_back();
  definition.kind = kind;
  definition.id = static_cast<int>(definitions.size()) - 1;
  definition.position = position;
  definition.name = std::move(name);
  definition.owner = owner;
  return &definition;
}

Place Spec::place(Position position) const { return {files[position.file].name, position.line, position.column}; }

std::string_view Spec::text(const Node& node) const {
  return std::string_view(files[node.position.file].text).substr(node.begin, node.end - node.begin);
}

bool descends_from(const Class& descendant, const Class& ancestor) {
  return &descendant == &ancestor || std::ranges::find(descendant.lineage, &ancestor) != descendant.lineage.end();
}

const Definition& dispatch(const Class& actual, const Definition& member) {
  const Definition* nearest = &member;
  for (const Class* ancestor : actual.lineage) {
    for (const auto* list : {&ancestor->definitions, &ancestor->implied}) {
      for (const Definition* other : *list) {
        if (std::ranges::find(other->overridden, &member) != other->overridden.end()) nearest = other;
      }
    }
  }
  return *nearest;
}

std::string qualified_name(const Definition& definition) {
  return definition.owner == nullptr ? definition.name : definition.owner->name + "`" + definition.name;
}

std::string type_text(const Type& type) {
  const std::span<Type* const> parts = type.parts;
  const std::string_view one = type.non_empty ? "1" : "";
  switch (type.kind) {
    case TypeKind::any: return "?";
    case TypeKind::unit: return "()";
    case TypeKind::nil: return "nil";
    case TypeKind::boolean: return "bool";
    case TypeKind::nat1: return "nat1";
    case TypeKind::nat: return "nat";
    case TypeKind::integer: return "int";
    case TypeKind::rational: return "rat";
    case TypeKind::real: return "real";
    case TypeKind::character: return "char";
    case TypeKind::token: return "token";
    case TypeKind::quote: return "<" + type.name + ">";
    case TypeKind::set: return fmt::format("set{} of {}", one, operand_text(*parts[0]));
    case TypeKind::sequence: return fmt::format("seq{} of {}", one, operand_text(*parts[0]));
    case TypeKind::map: return (type.injective ? "inmap " : "map ") + joined_types(parts, " to ");
    case TypeKind::product: return joined_types(parts, " * ");
    case TypeKind::choice: return joined_types(parts, " | ");
    case TypeKind::optional: return "[" + type_text(*parts[0]) + "]";
    case TypeKind::function:
    case TypeKind::operation:
      return fmt::format("{} {} {}", joined_types(parts.first(parts.size() - 1), " * "),
                         type.kind == TypeKind::operation ? "==>" : (type.total ? "+>" : "->"),
                         type_text(*parts.back()));
    case TypeKind::variable: return "@" + type.name;
    default: return type.qualifier.empty() ? type.name : type.qualifier + "`" + type.name;
  }
}

const Type& unnamed(const Type& type) {
  const Type* behind = &type;
  while (behind->kind == TypeKind::named) behind = behind->definition->type;
  return *behind;
}

std::vector<Node*> children(const Node& node) {
  std::vector<Node*> nodes;
  for (const Definition* definition : node.definitions) {
    nodes.insert(nodes.end(), {definition->body, definition->pre, definition->post, definition->measure});
    if (definition->pattern != nullptr) add_values_in(*definition->pattern, nodes);
    for (const auto& list : definition->parameters) {
      for (const Pattern* pattern : list) add_values_in(*pattern, nodes);
    }
  }
  for (const Bind& bind : node.binds) add_nodes_in(bind, nodes);
  nodes.insert(nodes.end(), node.parts.begin(), node.parts.end());
  for (const Arm& arm : node.arms) {
    for (const Pattern* pattern : arm.patterns) add_values_in(*pattern, nodes);
    add_nodes_in(arm.bind, nodes);
    nodes.push_back(arm.body);
  }
  std::erase(nodes, nullptr);
  return nodes;
}

void collect_variables(const Pattern& pattern, std::vector<Definition*>& variables) {
  if (pattern.variable != nullptr && std::ranges::find(variables, pattern.variable) == variables.end())
    variables.push_back(pattern.variable);
  for (const Pattern* part : pattern.parts) collect_variables(*part, variables);
}

}  // namespace hanrei::vdm

// What a name means where it stands.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "notations/vdm/types/checker.hpp"
#include "support/suggestion.hpp"

namespace hanrei::vdm {
namespace {

constexpr std::size_t most_findings = 500;

std::string perhaps(std::string_view typed, const std::vector<std::string>& names) {
  const auto near = near_miss(typed, names);
  return near ? fmt::format("; did you mean '{}'?", *near) : "";
}

bool takes(const Definition& member, const std::vector<Type*>& arguments, bool (*relation)(const Type&, const Type&)) {
  const auto parameters = std::span(member.type->parts).first(member.type->parts.size() - 1);
  return std::ranges::equal(arguments, parameters, [&](const Type* argument, const Type* parameter) {
    return relation(*argument, *parameter);
  });
}

bool can_be_applied(const Type& type) {
  return std::ranges::any_of(alternatives(type), [](const Type* one) {
    return one->kind == TypeKind::any || one->kind == TypeKind::variable || one->kind == TypeKind::sequence ||
           one->kind == TypeKind::map || one->kind == TypeKind::function || one->kind == TypeKind::operation;
  });
}

const Import* renaming(const Class& module, std::string_view name) {
  const auto found = std::ranges::find(module.imports, name, &Import::renamed);
  return found == module.imports.end() ? nullptr : &*found;
}

}  // namespace

void Checker::error(Position position, const std::string& message) {
  const Place place = spec_.place(position);
  if (findings_.size() < 2 * most_findings &&
      (findings_.empty() || findings_.back().place != place || findings_.back().severity != Severity::error))
    findings_.push_back({Severity::error, place, message});
}

void Checker::warn(Position position, const std::string& message, const char* code) {
  if (findings_.size() < most_findings && (here_.owner == nullptr || !here_.owner->is_library))
    findings_.push_back({Severity::warning, spec_.place(position), message, code});
}

Class* Checker::find_class(std::string_view name) const {
  const auto found = classes_.find(name);
  return found == classes_.end() ? nullptr : found->second;
}

Class* Checker::qualifying_class(const std::string& name, Position position) {
  if (Class* found = find_class(name)) return found;
  std::vector<std::string> names;
  names.reserve(spec_.classes.size());
  for (const Class& other : spec_.classes) names.push_back(other.name);
  const std::string hint = perhaps(name, names);
  error(position, fmt::format("there is no {} '{}'{}", spec_.has_classes ? "class" : "module", name,
                              hint.empty() ? "; name its file too" : hint));
  return nullptr;
}

void Checker::resolve(Type& type) {
  for (Type* part : type.parts) resolve(*part);
  if (type.kind == TypeKind::variable &&
      std::ranges::find(here_.type_parameters, type.name) == here_.type_parameters.end())
    error(type.position, fmt::format("@{} is not a type parameter here", type.name));
  if (type.definition != nullptr) return;
  if (type.kind == TypeKind::record) {
    type.definition = find_type(type);
    if (type.definition == nullptr)
      error(type.position, fmt::format("define the record '{}' in a 'types' section", type.name));
    if (type.definition == nullptr) type = Type{};
  }
  if (type.kind != TypeKind::named) return;
  type.definition = find_type(type);
  if (type.definition != nullptr) {
    check_access(*type.definition, type.position);
    return;
  }
  type.object_class = spec_.has_classes && type.qualifier.empty() ? find_class(type.name) : nullptr;
  if (type.object_class != nullptr) {
    type.kind = TypeKind::object;
    return;
  }
  std::vector<std::string> names;
  for (const Class& other : spec_.classes) {
    names.push_back(other.name);
    for (const Definition* definition : other.definitions) {
      if (definition->kind == DefinitionKind::type)
        names.push_back(definition->name == type.name ? qualified_name(*definition) : definition->name);
    }
  }
  const auto elsewhere =
      std::ranges::find_if(names, [&](const std::string& name) { return name.ends_with("`" + type.name); });
  error(type.position, fmt::format("there is no type '{}'{}", type_text(type),
                                   elsewhere == names.end() ? perhaps(type.name, names)
                                                            : fmt::format(" here; did you mean {}?", *elsewhere)));
  type.kind = TypeKind::any;
}

Definition* Checker::own_type(const Class& subject, std::string_view name) const {
  for (const Class* ancestor : subject.lineage | std::views::reverse) {
    const auto& types = members_[ancestor->id].types;
    if (const auto found = types.find(name); found != types.end()) return found->second;
  }
  return nullptr;
}

Definition* Checker::find_type(const Type& type) {
  if (!type.qualifier.empty()) {
    const Class* source = find_class(type.qualifier);
    return source == nullptr ? nullptr : own_type(*source, type.name);
  }
  if (here_.owner == nullptr) {
    if (spec_.has_classes && find_class(type.name) != nullptr) return nullptr;
    for (const Class& subject : spec_.classes) {
      if (Definition* found = own_type(subject, type.name)) return found;
    }
    return nullptr;
  }
  if (Definition* found = own_type(*here_.owner, type.name))
    return is_accessible(*found) || find_class(type.name) == nullptr ? found : nullptr;
  const Import* item = renaming(*here_.owner, type.name);
  const Class* source = item == nullptr ? nullptr : find_class(item->module);
  return source == nullptr ? nullptr : own_type(*source, item->name);
}

// The nearest first, without those that are overridden or hidden.
Checker::Definitions Checker::members_named(const Class& subject, std::string_view name) const {
  Definitions found;
  for (const Class* ancestor : subject.lineage | std::views::reverse) {
    const auto& values = members_[ancestor->id].values;
    const auto namesakes = values.find(name);
    if (namesakes == values.end()) continue;
    for (Definition* member : namesakes->second) {
      const bool hidden = std::ranges::any_of(found, [&](const Definition* nearer) {
        return std::ranges::find(nearer->overridden, member) != nearer->overridden.end() ||
               (!is_callable(nearer) && !is_callable(member) && descends_from(*nearer->owner, *ancestor));
      });
      if (!hidden) found.push_back(member);
    }
  }
  return found;
}

Checker::Definitions Checker::unqualified_members(const std::string& name) const {
  if (here_.owner != nullptr) {
    const Definitions found = members_named(*here_.owner, name);
    const Import* item = found.empty() ? renaming(*here_.owner, name) : nullptr;
    const Class* source = item == nullptr ? nullptr : find_class(item->module);
    return source == nullptr ? found : members_named(*source, item->name);
  }
  for (Definition* global : globals_ | std::views::reverse) {
    if (global->name == name) return {global};
  }
  for (const Class& subject : spec_.classes) {
    if (Definitions found = members_named(subject, name); !found.empty()) return found;
  }
  return {};
}

bool Checker::is_accessible(const Definition& member) const {
  if (here_.owner == nullptr || member.owner == nullptr || member.owner == here_.owner) return true;
  if (member.owner->is_module) {
    const bool implied = member.role != Role::written;
    const auto& exports = member.owner->exports;
    return member.owner->exports_all || std::ranges::find(exports, member.name) != exports.end() ||
           (implied && std::ranges::find(exports, member.origin->name) != exports.end());
  }
  return member.access == Access::is_public ||
         (member.access == Access::is_protected && descends_from(*here_.owner, *member.owner));
}

void Checker::check_access(const Definition& member, Position position) {
  const Class* owner = member.owner;
  if (!is_accessible(member)) {
    error(position, owner->is_module
                        ? fmt::format("module '{}' does not export '{}'", owner->name, member.name)
                        : fmt::format("'{}' is {} in class '{}'; make it public", member.name,
                                      member.access == Access::is_private ? "private" : "protected", owner->name));
  } else if (here_.owner != nullptr && owner != here_.owner && owner->is_module && here_.owner->name != "DEFAULT" &&
             std::ranges::find(here_.owner->imports, owner->name, &Import::module) == here_.owner->imports.end()) {
    error(position, fmt::format("nothing is imported from '{0}'; add 'imports from {0} all'", owner->name));
  }
}

Definition* Checker::find_local(std::string_view name) const {
  for (Definition* local : here_.locals | std::views::reverse) {
    if (local->name == name) return local;
  }
  return nullptr;
}

void Checker::fail_unknown(const Node& node, const Class* within) {
  std::vector<std::string> names;
  const bool is_member = node.kind == Kind::field || !node.qualifier.empty();
  if (!is_member) {
    for (const Definition* local : here_.locals) names.push_back(local->name);
  }
  if (within != nullptr) {
    for (const Class* ancestor : within->lineage) {
      for (const auto& entry : members_[ancestor->id].values) names.emplace_back(entry.first);
    }
  }
  std::ranges::sort(names);
  error(node.position,
        is_member && within != nullptr
            ? fmt::format("'{}' has no member '{}'{}", within->name, node.text, perhaps(node.text, names))
            : fmt::format("'{}' is not defined here{}", node.text, perhaps(node.text, names)));
}

Type* Checker::name(Node& node, Arguments arguments) {
  const Class* within = here_.owner;
  Definitions members;
  if (node.qualifier.empty()) {
    Definition* local = find_local(node.text);
    if (local == nullptr || (arguments != nullptr && !can_be_applied(*local->type)))
      members = unqualified_members(node.text);
    if (local != nullptr && std::ranges::none_of(members, is_callable)) return use(node, {local});
  } else {
    within = qualifying_class(node.qualifier, node.position);
    if (within == nullptr) return basic(TypeKind::any);
    members = members_named(*within, node.text);
  }
  if (members.empty()) {
    if (within != nullptr && within->state != nullptr && within->state->name == node.text) return whole_state(node);
    fail_unknown(node, within);
    return basic(TypeKind::any);
  }
  Type* type = use(node, fitting(node, std::move(members), arguments));
  check_needs_object(node);
  return type;
}

// The name of a module's state stands for a record of its fields.
Type* Checker::whole_state(Node& node) {
  Type* state = (node.qualifier.empty() ? here_.owner : find_class(node.qualifier))->state->type;
  for (const Field& field : state->fields) {
    node.parts.push_back(spec_.make_node(node.kind, node.position));
    node.parts.back()->qualifier = node.qualifier;
    node.parts.back()->text = field.name;
    check(*node.parts.back());
  }
  node.kind = Kind::record;
  node.types = {state};
  return state;
}

Type* Checker::old_name(Node& node) {
  if (Definition* local = find_local(node.text + "~")) {
    node.kind = Kind::name;
    return use(node, {local});
  }
  if (here_.postcondition_of == nullptr) {
    error(node.position,
          fmt::format("'{}~' is the value before an operation, so it can stand only in an operation's postcondition",
                      node.text));
    return basic(TypeKind::any);
  }
  for (Definition* member : members_named(*here_.owner, node.text)) {
    if (member->kind != DefinitionKind::variable) continue;
    Definitions& reads = here_.postcondition_of->old_reads;
    if (std::ranges::find(reads, member) == reads.end()) reads.push_back(member);
    return use(node, {member});
  }
  if (here_.owner->state != nullptr && here_.owner->state->name == node.text) return whole_state(node);
  error(node.position, fmt::format("'{}' is not a variable of the state, so it has no old value", node.text));
  return basic(TypeKind::any);
}

void Checker::check_needs_object(const Node& node) {
  const Definition& member = *node.definition;
  const bool is_variable = member.kind == DefinitionKind::variable;
  if (is_variable && !here_.sees_state) {
    if (member.is_static && !member.owner->is_module) return;
    error(node.position,
          fmt::format("'{}' is a variable, which a function cannot read; pass it as a parameter", node.text));
    return;
  }
  if (member.is_static || !(is_variable || is_callable(&member))) return;
  const bool has_object =
      here_.owner != nullptr && descends_from(*here_.owner, *member.owner) && !here_.member->is_static;
  if (has_object) return;
  if (member.kind != DefinitionKind::function) {
    error(node.position,
          fmt::format("{} is not static, and there is no object here to take it from", qualified_name(member)));
  } else if (spec_.release == Release::classic && here_.owner != nullptr && is_callable(here_.member)) {
    warn(node.position, fmt::format("{} is not static, but is used without an object", qualified_name(member)),
         "not-static");
  }
}

Type* Checker::field(Node& node, Arguments arguments) {
  const Type& subject = *check(*node.parts[0]);
  Type* result = nullptr;
  const auto add = [&](Type* type) { result = result == nullptr ? type : unite(spec_, result, type); };
  Definitions members;
  const Class* searched = nullptr;
  std::vector<std::string> fields;
  for (const Type* one : alternatives(subject)) {
    if (one->kind == TypeKind::any || one->kind == TypeKind::variable) return basic(TypeKind::any);
    for (std::size_t i = 0; i < one->fields.size(); ++i) {
      if (one->fields[i].name == node.text) add(one->parts[i]);
    }
    if (one->kind != TypeKind::object) continue;
    searched = node.qualifier.empty() ? one->object_class : qualifying_class(node.qualifier, node.position);
    if (searched == nullptr) return basic(TypeKind::any);
    for (Definition* member : members_named(*searched, node.text)) {
      if (std::ranges::find(members, member) == members.end()) members.push_back(member);
    }
  }
  if (!members.empty()) add(use(node, fitting(node, std::move(members), arguments)));
  if (result != nullptr) return result;
  for (const Type* one : alternatives(subject)) {
    for (const Field& other : one->fields) fields.push_back(other.name);
  }
  const std::string message =
      fmt::format("a value of type {} has no field '{}'{}", type_text(subject), node.text, perhaps(node.text, fields));
  if (searched != nullptr) {
    fail_unknown(node, searched);
  } else if (std::ranges::count(alternatives(subject), TypeKind::record, &Type::kind) > 1) {
    warn(node.position, message, "no-field");  // as other tools only warn of it, models that run have such faults
  } else {
    error(node.position, message);
  }
  return basic(TypeKind::any);
}

// Narrows namesakes down to those that are meant, and always leaves one.
Checker::Definitions Checker::fitting(const Node& node, Definitions members, Arguments arguments) {
  const auto keep = [&](const auto& wanted) {
    if (std::ranges::none_of(members, wanted)) return false;
    std::erase_if(members, std::not_fn(wanted));
    return true;
  };
  if (members.size() == 1) return members;
  if (arguments == nullptr) {
    keep([](const Definition* member) { return !is_callable(member); });
  } else if (!keep([&](Definition* member) {
               return is_callable(member) ? takes(*member, *arguments, may_be) : can_be_applied(*type_of(*member));
             })) {
    std::string list;
    for (const Type* argument : *arguments) list += (list.empty() ? "" : ", ") + type_text(*argument);
    const auto same_count = [&](const Definition* member) {
      return is_callable(member) && member->type->parts.size() == arguments->size() + 1;
    };
    const auto is_nil = [](const Type* argument) { return argument->kind == TypeKind::nil; };
    if (!keep(same_count) || (members.size() > 1 && std::ranges::none_of(*arguments, is_nil)))
      error(node.position, fmt::format("no '{}' takes arguments of the types ({})", members[0]->name, list));
    members.resize(1);
  }
  keep([&](const Definition* member) { return is_accessible(*member); });

  const auto is_certain = [&](const Definition* member) {
    return is_callable(member) && takes(*member, *arguments, is_within);
  };
  const bool one_class = node.kind != Kind::field || unnamed(*node.parts[0]->type).kind == TypeKind::object;
  if (one_class)
    keep([](const Definition* member) {
      return member->body == nullptr || member->body->kind != Kind::left_to_subclasses;
    });
  if (one_class && (arguments == nullptr || keep(is_certain))) members.resize(1);
  return members;
}

Type* Checker::use(Node& node, Definitions members) {
  node.definition = members[0];
  if (members[0]->kind != DefinitionKind::local && members[0]->owner != nullptr && !members[0]->is_local)
    check_access(*members[0], node.position);
  Type* type = type_of(*members[0]);
  if (members.size() == 1) return type;
  for (Definition* other : members) type = unite(spec_, type, type_of(*other));
  node.candidates = std::move(members);
  return type;
}

Type* Checker::type_of(Definition& definition) {
  constexpr int most_depth = 500;
  if (definition.type == nullptr && definition.kind == DefinitionKind::constant && depth_ < most_depth)
    check_definition(*definition.origin);
  if (definition.role != Role::written && definition.body == nullptr) spell_out_states(definition);
  return definition.type == nullptr ? basic(TypeKind::any) : definition.type;
}

}  // namespace hanrei::vdm

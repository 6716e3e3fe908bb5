// What classes declare and inherit.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/vdm/types/checker.hpp"

namespace hanrei::vdm {
namespace {

constexpr int longest_chain = 200;

bool parameters_may_be_confused(const Definition& first, const Definition& second) {
  const auto parameters = [](const Definition& callable) {
    return std::span(callable.type->parts).first(callable.type->parts.size() - 1);
  };
  return std::ranges::equal(parameters(first), parameters(second),
                            [](const Type* a, const Type* b) { return may_be_confused(*a, *b); });
}

// How many names, unions and brackets can be opened before anything else is reached, or more than the longest chain.
int chain_length(const Type& type, std::vector<const Definition*>& seen, int length) {
  if (length > longest_chain) return length;
  if (type.kind == TypeKind::named) {
    if (std::ranges::find(seen, type.definition) != seen.end()) return length;
    seen.push_back(type.definition);
    return chain_length(*type.definition->type, seen, length + 1);
  }
  int longest = length;
  if (type.kind == TypeKind::choice || type.kind == TypeKind::optional) {
    for (const Type* part : type.parts) longest = std::max(longest, chain_length(*part, seen, length + 1));
  }
  return longest;
}

}  // namespace

Checker::Checker(Spec& spec) : spec_(spec), vacant_(spec.make_type(TypeKind::any)) {
  vacant_->vacant = true;
  for (std::size_t i = 0; i < basics_.size(); ++i) basics_[i] = spec.make_type(static_cast<TypeKind>(i));
}

void Checker::check_classes() {
  const auto added = spec_.classes | std::views::drop(members_.size());
  members_.resize(spec_.classes.size());
  for (Class& subject : added) {
    if (!classes_.emplace(subject.name, &subject).second)
      error(subject.position, fmt::format("'{}' is defined twice", subject.name));
  }
  for (Class& subject : added) link_parents(subject);
  for (Class& subject : added) trace_lineage(subject, 0);
  for (Class& subject : added) declare_members(subject);
  for (Class& subject : added) resolve_signatures(subject);
  for (const Class& subject : added) {
    for (Definition* definition : subject.definitions) {
      if (definition->kind == DefinitionKind::type) break_cycle(*definition);
    }
  }
  for (Class& subject : added) declare_conditions(subject);
  for (Class& subject : added) {
    for (const auto* list : {&subject.definitions, &subject.implied}) {
      for (Definition* definition : *list) find_overridden(*definition);
    }
    find_thread(subject);
    check_imports(subject);
  }
  for (const Class& subject : added) {
    for (Definition* definition : subject.definitions) check_definition(*definition);
    if (subject.state_init != nullptr) check_definition(*subject.state_init);
    check_mutexes(subject);
  }
}

void Checker::declare_conditions(Class& subject) {
  for (Definition* definition : subject.definitions) {
    if (!is_callable(definition)) continue;
    check_overloads(*definition);
    for (Definition* condition : implied_conditions(*definition)) {
      subject.implied.push_back(condition);
      members_[subject.id].values[condition->name].push_back(condition);
    }
  }
}

void Checker::link_parents(Class& subject) {
  for (const Type* name : subject.parent_names) {
    Class* parent = qualifying_class(name->name, name->position);
    if (parent != nullptr && std::ranges::find(subject.parents, parent) == subject.parents.end())
      subject.parents.push_back(parent);
  }
}

void Checker::trace_lineage(Class& subject, int depth) {
  if (!subject.lineage.empty()) return;
  if (depth > longest_chain) {
    error(subject.position,
          fmt::format("'{}' inherits from itself, or through more than {} classes", subject.name, longest_chain));
    subject.parents.clear();
  }
  std::vector<Class*> lineage;
  for (Class* parent : std::vector(subject.parents)) {
    trace_lineage(*parent, depth + 1);
    if (!subject.lineage.empty()) return;
    for (Class* ancestor : parent->lineage) {
      if (std::ranges::find(lineage, ancestor) == lineage.end()) lineage.push_back(ancestor);
    }
  }
  lineage.push_back(&subject);
  subject.lineage = std::move(lineage);
}

void Checker::declare_members(Class& subject) {
  for (Definition* definition : subject.definitions) {
    definition->is_static |=
        subject.is_module || definition->kind == DefinitionKind::type || definition->kind == DefinitionKind::value;
    definition->is_constructor =
        !subject.is_module && definition->kind == DefinitionKind::operation && definition->name == subject.name;
    if (definition->kind == DefinitionKind::value) {
      declare_constants(*definition->pattern, *definition);
    } else if (definition->kind == DefinitionKind::type) {
      declare(*definition);
      declare_compositions(*definition->type, *definition);
      imply_type_functions(*definition);
    } else if (definition->kind == DefinitionKind::variable || is_callable(definition)) {
      declare(*definition);
    }
  }
}

void Checker::declare(Definition& definition) {
  Members& members = members_[definition.owner->id];
  const Definition* earlier = nullptr;
  if (definition.kind == DefinitionKind::type) {
    earlier = members.types.emplace(definition.name, &definition).first->second;
  } else {
    Definitions& namesakes = members.values[definition.name];
    namesakes.push_back(&definition);
    earlier = *std::ranges::find_if(namesakes, [&](const Definition* other) {
      return other == &definition || definition.owner->is_module || (!is_callable(other) && !is_callable(&definition));
    });
  }
  if (earlier != &definition)
    error(definition.position,
          fmt::format("'{}' is already defined at line {}", definition.name, earlier->position.line));
}

void Checker::declare_constants(Pattern& pattern, Definition& value) {
  for (Pattern* part : pattern.parts) declare_constants(*part, value);
  if (pattern.kind != PatternKind::name) return;
  for (Definition* earlier : members_[value.owner->id].values[pattern.name]) {
    if (earlier->origin == &value) pattern.variable = earlier;
  }
  pattern.repeats = pattern.variable != nullptr;
  if (pattern.repeats) return;
  Definition* constant = spec_.make_definition(DefinitionKind::constant, pattern.position, pattern.name, value.owner);
  constant->origin = &value;
  constant->access = value.access;
  constant->is_static = true;
  if (&pattern == value.pattern) constant->type = value.type;
  pattern.variable = constant;
  value.owner->implied.push_back(constant);
  declare(*constant);
}

void Checker::declare_compositions(Type& type, Definition& around) {
  for (Type* part : type.parts) declare_compositions(*part, around);
  if (type.kind != TypeKind::record || type.definition != nullptr) return;
  type.definition = own_type(*around.owner, type.name);
  if (type.definition != nullptr) return;
  type.definition = spec_.make_definition(DefinitionKind::type, type.position, type.name, around.owner);
  type.definition->type = &type;
  type.definition->access = around.access;
  type.definition->is_static = true;
  around.owner->implied.push_back(type.definition);
  declare(*type.definition);
}

Definition* Checker::imply(Definition& origin, Role role, const std::string& prefix) {
  Definition* function =
      spec_.make_definition(DefinitionKind::function, origin.position, prefix + origin.name, origin.owner);
  function->role = role;
  function->origin = &origin;
  function->access = origin.access;
  function->is_static = origin.is_static;
  function->is_local = origin.is_local;
  function->type_parameters = origin.type_parameters;
  return function;
}

void Checker::imply_type_functions(Definition& type) {
  Class& owner = *type.owner;
  Type* itself = spec_.make_type(TypeKind::named);
  itself->name = type.name;
  itself->definition = &type;
  // A clause sees the value without the invariant, equality and order that are being defined.
  Type* plain = type.type;
  const auto add = [&](Definition* function, std::vector<Type*> signature) {
    if (function == nullptr) return;
    function->access = type.access;
    function->is_static = true;
    function->type = spec_.make_type(TypeKind::function, std::move(signature));
    owner.implied.push_back(function);
    type_functions_[&type].push_back(function);
    members_[owner.id].values[function->name].push_back(function);
  };
  Type* boolean = basic(TypeKind::boolean);
  add(type.invariant, {plain, boolean});
  add(type.equality, {plain, plain, boolean});
  add(type.order, {plain, plain, boolean});
  if (owner.state == &type) add(owner.state_init, {plain, boolean});
  if (type.order == nullptr) return;
  for (const Role role : {Role::max, Role::min}) {
    Definition* function = imply(type, role, role == Role::max ? "max_" : "min_");
    const auto named = [&](const char* text) {
      Node* node = spec_.make_node(Kind::name, type.position);
      node->text = text;
      return node;
    };
    function->parameters = {
        {spec_.make_pattern(PatternKind::name, type.position), spec_.make_pattern(PatternKind::name, type.position)}};
    function->parameters[0][0]->name = "x";
    function->parameters[0][1]->name = "y";
    Node* test = spec_.make_node(Kind::less_equal, type.position, {named("x"), named("y")});
    function->body = spec_.make_node(
        Kind::when, type.position, {test, named(role == Role::max ? "y" : "x"), named(role == Role::max ? "x" : "y")});
    add(function, {itself, itself, itself});
  }
}

Checker::Definitions Checker::implied_conditions(Definition& callable) {
  Definitions conditions;
  const bool is_operation = callable.kind == DefinitionKind::operation;
  const bool takes_states = is_operation && callable.owner->state != nullptr;
  for (const Role role : {Role::pre, Role::post}) {
    Node* body = role == Role::pre ? callable.pre : callable.post;
    if (body == nullptr || (is_operation && role == Role::post && !callable.owner->is_module)) continue;
    Definition* condition = imply(callable, role, role == Role::pre ? "pre_" : "post_");
    condition->parameters = callable.parameters;
    condition->body = takes_states ? nullptr : body;
    condition->type = spec_.make_type(TypeKind::function, callable.type->parts);
    Type* last = condition->type;
    for (std::size_t i = 1; i < callable.parameters.size() && unnamed(*last->parts.back()).kind == TypeKind::function;
         ++i) {
      last->parts.back() = spec_.make_type(TypeKind::function, unnamed(*last->parts.back()).parts);
      last = last->parts.back();
    }
    if (role == Role::post && callable.result != nullptr) {
      condition->parameters.back().push_back(callable.result);
    } else {
      last->parts.pop_back();
    }
    if (takes_states) last->parts.insert(last->parts.end(), role == Role::pre ? 1 : 2, callable.owner->state->type);
    last->parts.push_back(basic(TypeKind::boolean));
    conditions.push_back(condition);
  }
  return conditions;
}

void Checker::resolve_signatures(Class& subject) {
  for (Definition* definition : subject.definitions) {
    here_ = {.owner = &subject, .member = definition, .type_parameters = definition->type_parameters};
    if (definition->type != nullptr) resolve(*definition->type);
  }
}

void Checker::break_cycle(Definition& type) {
  const Type* behind = type.type;
  for (int i = 0; i <= longest_chain && behind->kind == TypeKind::named; ++i) behind = behind->definition->type;
  std::vector<const Definition*> seen;
  if (behind->kind != TypeKind::named && chain_length(*type.type, seen, 0) <= longest_chain) return;
  error(type.position,
        fmt::format("'{}' is defined as itself, or through more than {} other names", type.name, longest_chain));
  *type.type = Type{};
}

void Checker::check_overloads(Definition& definition) {
  if (definition.owner->is_module) return;
  for (const Definition* other : members_[definition.owner->id].values[definition.name]) {
    if (other == &definition) break;
    if (!is_callable(other) || !other->type_parameters.empty() || !definition.type_parameters.empty() ||
        !parameters_may_be_confused(*other, definition))
      continue;
    error(other->position,
          fmt::format("the parameters of this '{}' cannot be told from those at line {}; rename one of the two",
                      definition.name, definition.position.line));
  }
}

void Checker::find_overridden(Definition& definition) {
  const bool callable = is_callable(&definition);
  if ((!callable && definition.kind != DefinitionKind::constant) || definition.is_constructor) return;
  for (const Class* ancestor : definition.owner->lineage) {
    const auto found = members_[ancestor->id].values.find(definition.name);
    if (ancestor == definition.owner || found == members_[ancestor->id].values.end()) continue;
    for (Definition* inherited : found->second) {
      if (callable != is_callable(inherited) || (callable && !parameters_may_be_confused(*inherited, definition)))
        continue;
      if (definition.access < inherited->access && definition.role == Role::written)
        error(definition.position,
              fmt::format("'{}' overrides {}, so it must be at least {}", definition.name, qualified_name(*inherited),
                          inherited->access == Access::is_public ? "public" : "protected"));
      const bool is_abstract = inherited->body != nullptr && inherited->body->kind == Kind::left_to_subclasses;
      if (callable && (inherited->access != Access::is_private || is_abstract))
        definition.overridden.push_back(inherited);
    }
  }
}

void Checker::find_thread(Class& subject) {
  for (const Class* ancestor : subject.lineage | std::views::reverse) {
    for (Definition* thread : ancestor->definitions) {
      if (thread->kind != DefinitionKind::thread) continue;
      if (subject.thread == nullptr) {
        subject.thread = thread;
      } else if (subject.thread->owner == ancestor) {
        if (ancestor == &subject) error(thread->position, "a class has only one thread; put the statements in a block");
      } else if (!descends_from(*subject.thread->owner, *ancestor)) {
        error(subject.position, fmt::format("'{}' inherits a thread from both {} and {}", subject.name, ancestor->name,
                                            subject.thread->owner->name));
      }
    }
  }
  const auto has_thread = [](const Class* parent) {
    return std::ranges::any_of(parent->definitions,
                               [](const Definition* own) { return own->kind == DefinitionKind::thread; });
  };
  if (subject.thread != nullptr && subject.thread->owner == &subject &&
      std::ranges::count_if(subject.parents, has_thread) > 1)
    error(subject.position, fmt::format("'{}' inherits threads from several classes", subject.name));
}

void Checker::check_imports(const Class& module) {
  const auto defines = [&](const Class& subject, const std::string& name) {
    return own_type(subject, name) != nullptr || !members_named(subject, name).empty();
  };
  for (const Import& item : module.imports) {
    const Class* source = qualifying_class(item.module, item.position);
    if (source != nullptr && !item.name.empty() && !defines(*source, item.name))
      error(item.position, fmt::format("module '{}' does not define '{}'", item.module, item.name));
  }
  for (const std::string& name : module.exports) {
    if (!defines(module, name))
      error(module.position, fmt::format("module '{}' exports '{}' but does not define it", module.name, name));
  }
}

}  // namespace hanrei::vdm

#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/types/checker.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {
namespace {

// Copies a tree so that it can be checked again in another scope.
class Copier {
 public:
  explicit Copier(Spec& spec) : spec_(spec) {}

  Node* copy(const Node* original) {
    if (original == nullptr) return nullptr;
    Node* node = &spec_.nodes.emplace_back(*original);
    for (Node*& part : node->parts) part = copy(part);
    for (Bind& bind : node->binds) copy_parts(bind);
    for (Arm& arm : node->arms) {
      for (Pattern*& pattern : arm.patterns) pattern = copy(pattern);
      arm.body = copy(arm.body);
    }
    for (Definition*& definition : node->definitions) definition = copy(*definition);
    return node;
  }

  Pattern* copy(const Pattern* original) {
    if (original == nullptr) return nullptr;
    Pattern* pattern = &spec_.patterns.emplace_back(*original);
    pattern->variable = nullptr;
    pattern->value = copy(pattern->value);
    for (Pattern*& part : pattern->parts) part = copy(part);
    return pattern;
  }

 private:
  void copy_parts(Bind& bind) {
    for (Pattern*& pattern : bind.patterns) pattern = copy(pattern);
    bind.source = copy(bind.source);
  }

  Definition* copy(const Definition& original) {
    Definition* definition = &spec_.definitions.emplace_back(original);
    definition->id = static_cast<int>(spec_.definitions.size()) - 1;
    for (Node** node : {&definition->body, &definition->pre, &definition->post, &definition->measure})
      *node = copy(*node);
    for (Pattern** pattern : {&definition->pattern, &definition->result}) *pattern = copy(*pattern);
    for (auto& list : definition->parameters) {
      for (Pattern*& pattern : list) pattern = copy(pattern);
    }
    return definition;
  }

  Spec& spec_;
};

bool counts_itself_active(const Node& guard, const std::string& operation) {
  if (guard.kind == Kind::history) return std::ranges::find(guard.labels, operation) != guard.labels.end();
  return std::ranges::any_of(children(guard), [&](const Node* part) { return counts_itself_active(*part, operation); });
}

bool excludes_itself(const Class& subject, const Definition& operation) {
  for (const Class* ancestor : subject.lineage) {
    for (const Definition* rule : ancestor->definitions) {
      const auto times = std::ranges::count(rule->operations, &operation);
      if (times > 0 && (rule->kind == DefinitionKind::mutex ? rule->groups.size() == 1 || times > 1
                                                            : counts_itself_active(*rule->body, operation.name)))
        return true;
    }
  }
  return false;
}

}  // namespace

void Checker::check_entry(Definition& entry) {
  here_ = {.member = &entry};
  entry.type = spec_.make_type(TypeKind::operation, {check(*entry.body)});
}

void Checker::check_definition(Definition& definition) {
  if (definition.kind == DefinitionKind::value && !begun_.insert(&definition).second) return;
  Context outer = std::exchange(here_, {.owner = definition.owner, .member = &definition});
  here_.sees_state = definition.kind != DefinitionKind::function;
  switch (definition.kind) {
    case DefinitionKind::type:
      for (Definition* implied : type_functions_[&definition]) {
        if (implied->role != Role::init) check_definition(*implied);
      }
      break;
    case DefinitionKind::value: check_value(definition); break;
    case DefinitionKind::variable:
      if (definition.body != nullptr)
        require(*definition.body, *definition.type, "the first value of '" + definition.name + "'");
      break;
    case DefinitionKind::function:
    case DefinitionKind::operation: check_callable(definition); break;
    case DefinitionKind::invariant: condition(definition.body); break;
    case DefinitionKind::permission:
    case DefinitionKind::mutex: check_synchronization(definition); break;
    default: here_.result = basic(TypeKind::any); check(*definition.body);
  }
  here_ = std::move(outer);
}

void Checker::check_value(Definition& value) {
  Type* type = check(*value.body);
  if (value.type != nullptr) {
    compare(*value.body, *value.type, "the value");
    type = value.type;
  } else if (type->kind == TypeKind::unit) {
    if (value.pattern->kind != PatternKind::ignore) warn(value.body->position, "this gives no value", "no-value");
    type = basic(TypeKind::any);
  }
  bind_pattern(*value.pattern, type, here_.locals.size());
}

void Checker::local_definition(Definition& definition) {
  const std::size_t outer_parameters = here_.type_parameters.size();
  here_.type_parameters.insert(here_.type_parameters.end(), definition.type_parameters.begin(),
                               definition.type_parameters.end());
  if (definition.type != nullptr) resolve(*definition.type);
  if (definition.kind == DefinitionKind::value) {
    check_value(definition);
  } else if (definition.kind == DefinitionKind::local) {
    if (definition.body != nullptr)
      require(*definition.body, *definition.type, "the first value of '" + definition.name + "'");
    here_.locals.push_back(&definition);
  } else {
    here_.locals.push_back(&definition);
    check_callable(definition);
  }
  here_.type_parameters.resize(outer_parameters);
}

// Gives the type of the result.
Type* Checker::bind_parameters(Definition& callable) {
  const std::size_t scope = here_.locals.size();
  Type* rest = callable.type;
  for (const auto& list : callable.parameters) {
    if (rest->kind == TypeKind::named && unnamed(*rest).kind == TypeKind::function)
      rest = spec_.make_type(TypeKind::function, unnamed(*rest).parts);
    const bool is_signature = rest->kind == TypeKind::function || rest->kind == TypeKind::operation;
    if (!is_signature || rest->parts.size() != list.size() + 1) {
      error(callable.position,
            fmt::format("'{}' has {} here, but its signature has {}", callable.name, counted(list.size(), "parameter"),
                        is_signature ? rest->parts.size() - 1 : 0));
      rest = spec_.make_type(TypeKind::function, std::vector(list.size() + 1, basic(TypeKind::any)));
    }
    for (std::size_t i = 0; i < list.size(); ++i) bind_pattern(*list[i], rest->parts[i], scope);
    rest = rest->parts.back();
  }
  return rest;
}

void Checker::check_callable(Definition& callable) {
  const std::size_t scope = here_.locals.size();
  if (!callable.is_local) here_.type_parameters = callable.type_parameters;
  Type* result = bind_parameters(callable);
  const bool is_operation = callable.kind == DefinitionKind::operation;
  if (callable.is_constructor && (callable.is_static || callable.is_pure || callable.is_async))
    error(callable.position, "a constructor cannot be static, pure or async");
  if (callable.is_constructor &&
      (unnamed(*result).kind != TypeKind::object || !descends_from(*callable.owner, *unnamed(*result).object_class)))
    error(callable.position, fmt::format("a constructor's result must be of its own class, {}", callable.name));
  for (Node* external : callable.externals) check(*external);
  if (callable.body != nullptr && is_operation) {
    here_.result = result;
    const bool gives_nothing = check(*callable.body)->kind == TypeKind::unit;
    if (gives_nothing && !callable.is_constructor && !may_be(*result, *basic(TypeKind::unit)))
      error(callable.position,
            fmt::format("'{}' must give a value of type {}, but has no 'return'", callable.name, type_text(*result)));
  } else if (callable.body != nullptr) {
    require(*callable.body, *result, "the result of '" + callable.name + "'");
  }
  condition(callable.pre);
  if (callable.measure != nullptr) check_measure(callable);
  if (callable.result != nullptr) bind_pattern(*callable.result, result, here_.locals.size());
  Definition* outer = std::exchange(here_.postcondition_of, is_operation ? &callable : here_.postcondition_of);
  condition(callable.post);
  for (Node* part : callable.errors) condition(part);
  here_.postcondition_of = outer;
  here_.locals.resize(scope);
}

void Checker::check_measure(Definition& function) {
  Node& measure = *function.measure;
  const std::vector<Type*> parameters(function.type->parts.begin(), function.type->parts.end() - 1);
  const bool is_name = measure.kind == Kind::name || measure.kind == Kind::instantiate;
  const Definition* local = find_local(measure.text);
  const bool may_be_function = is_name && (local == nullptr || is_callable(local));
  check(measure, may_be_function ? &parameters : nullptr);
  function.measure_is_function = may_be_function && is_callable(measure.definition);
  if (!function.measure_is_function && part_of(*measure.type, TypeKind::product, 0) == nullptr)
    compare(measure, *basic(TypeKind::nat), "a measure");
}

// The pre_ and post_ functions of a module's operation are given states, and must not look at the real one.
void Checker::spell_out_states(Definition& condition) {
  const Definition& operation = *condition.origin;
  Copier copier(spec_);
  for (Pattern*& pattern : condition.parameters[0]) pattern = copier.copy(pattern);
  Type* state = operation.owner->state->type;
  for (const std::string_view suffix : {"~", ""}) {
    if (condition.role == Role::pre && !suffix.empty()) continue;
    Pattern* whole = spec_.make_pattern(PatternKind::record, operation.position);
    whole->type = state;
    for (const Field& field : state->fields) {
      const bool hidden =
          std::ranges::any_of(condition.parameters[0], [&](const Pattern* own) { return own->name == field.name; });
      whole->parts.push_back(
          spec_.make_pattern(hidden && suffix.empty() ? PatternKind::ignore : PatternKind::name, operation.position));
      whole->parts.back()->name = field.name + std::string(suffix);
    }
    condition.parameters[0].push_back(whole);
  }
  condition.body = copier.copy(condition.role == Role::pre ? operation.pre : operation.post);
  const std::size_t known = findings_.size();
  check_definition(condition);
  findings_.resize(known);
}

Checker::Definitions Checker::operations_named(const std::string& name, Position position) {
  Definitions operations = members_named(*here_.owner, name);
  std::erase_if(operations, [](const Definition* member) { return member->kind != DefinitionKind::operation; });
  if (operations.empty()) error(position, fmt::format("class '{}' has no operation '{}'", here_.owner->name, name));
  return operations;
}

void Checker::check_synchronization(Definition& definition) {
  for (Node* name : definition.names) {
    name->type = basic(TypeKind::any);
    definition.groups.push_back(operations_named(name->text, name->position));
  }
  if (definition.names.empty()) {
    std::unordered_set<std::string_view> seen;
    for (const Class* ancestor : definition.owner->lineage) {
      for (const Definition* member : ancestor->definitions) {
        if (member->kind == DefinitionKind::operation && !member->is_constructor && !member->is_static &&
            !member->is_pure && seen.insert(member->name).second)
          definition.groups.push_back(operations_named(member->name, definition.position));
      }
    }
  }
  for (const Definitions& group : definition.groups)
    definition.operations.insert(definition.operations.end(), group.begin(), group.end());
  condition(definition.body);
  if (definition.kind != DefinitionKind::permission) return;
  for (const Definition* other : definition.owner->definitions) {
    if (other == &definition) break;
    if (other->kind == DefinitionKind::permission && other->names[0]->text == definition.names[0]->text)
      error(other->position, fmt::format("'{}' has a second permission predicate at line {}; join the two with 'and'",
                                         other->names[0]->text, definition.position.line));
  }
}

void Checker::check_mutexes(const Class& subject) {
  for (const Definition* rule : subject.definitions) {
    if (rule->kind != DefinitionKind::mutex || rule->groups.size() < 2) continue;
    std::vector<std::string> missing;
    for (const Definitions& group : rule->groups) {
      if (!group.empty() && !excludes_itself(subject, *group[0])) missing.push_back("mutex(" + group[0]->name + ")");
    }
    if (!missing.empty())
      warn(
          rule->position,
          "this keeps different operations apart, but two threads can still be in the same one; to prevent that, add " +
              listed(missing),
          "mutex");
  }
}

}  // namespace hanrei::vdm

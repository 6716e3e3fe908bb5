// The Java names and types of classes and members.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/layout.hpp"
#include "notations/vdm/java/plan.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {
namespace {

std::string first_free(const std::string& wanted, const std::function<bool(const std::string&)>& is_used) {
  std::string name = wanted;
  for (int number = 2; is_used(name); ++number) name = fmt::format("{}_{}", wanted, number);
  return name;
}

// Whether Java always picks the same overload as VDM.
bool can_be_told_apart(const MemberPlan& first, const MemberPlan& second) {
  return !std::ranges::equal(first.parameters, second.parameters, [](const JavaType& a, const JavaType& b) {
    const auto is_open = [](const JavaType& type) {
      return type.form == Form::any || type.form == Form::variable || type.form == Form::function;
    };
    return is_open(a) || is_open(b) || has_same_erasure(a, b) ||
           (a.form <= Form::character && b.form <= Form::character && a.form != Form::boolean &&
            b.form != Form::boolean && (a.boxed || b.boxed));
  });
}

bool always_assigns(const Node* statement, const Definition& variable) {
  if (statement == nullptr) return false;
  if (statement->kind == Kind::assign)
    return statement->parts[0]->kind == Kind::name && statement->parts[0]->definition == &variable;
  return (statement->kind == Kind::block || statement->kind == Kind::atomic || statement->kind == Kind::let) &&
         std::ranges::any_of(statement->parts, [&](const Node* part) { return always_assigns(part, variable); });
}

JavaType storable(const JavaType& type) {
  return type.form == Form::null || type.form == Form::vacant ? JavaType{} : type;
}

}  // namespace

void Plan::name_classes() {
  const auto is_used = [&](const std::string& name) { return class_names_.contains(name); };
  for (const Class& subject : spec_.classes)
    class_names_.insert(classes_[subject.id].name = first_free(java_name(subject.name), is_used));
  std::vector<std::string> records;
  for (const Definition* member : all_) {
    if (member->kind == DefinitionKind::type)
      records.push_back(members_[member->id].name = first_free(java_name(member->name), is_used));
    if (member->kind == DefinitionKind::type && member->type->kind != TypeKind::record) records.pop_back();
  }
  class_names_.insert(records.begin(), records.end());
}

void Plan::name_members(const Class& subject) {
  MethodsByName methods;
  std::unordered_set<std::string> fields;
  for (const Class* ancestor : subject.lineage) {
    for (const auto* list : {&ancestor->definitions, &ancestor->implied}) {
      for (const Definition* member : *list) {
        MemberPlan& plan = members_[member->id];
        if (is_callable(member)) {
          if (ancestor == &subject) name_method(*member, methods);
          methods[plan.name].push_back(member);
        } else if (member->kind == DefinitionKind::constant || member->kind == DefinitionKind::variable) {
          if (ancestor == &subject) {
            plan.name = first_free(java_name(member->name), [&](const std::string& name) {
              return fields.contains(name) || class_names_.contains(name);
            });
            choose_storage(*member);
          }
          fields.insert(plan.name);
        }
      }
    }
  }
}

// A variable that may be read before it has a value is boxed, so that reading it fails.
void Plan::choose_storage(const Definition& variable) {
  JavaType& type = members_[variable.id].type;
  type = variable.type == nullptr ? JavaType{} : storable(java_type(*variable.type));
  if (variable.kind == DefinitionKind::constant || (variable.body != nullptr && variable.body->kind != Kind::undefined))
    return;
  const Class& owner = *variable.owner;
  bool is_always_given = !variable.is_static && !classes_[owner.id].is_made_bare &&
                         !classes_[owner.id].has_subclasses && created_.contains(&owner);
  for (const Definition* member : owner.definitions)
    is_always_given &= !member->is_constructor || always_assigns(member->body, variable);
  if (!is_always_given) type = boxed(type);
  members_[variable.id].may_be_unset = !type.is_primitive();
}

std::vector<const Definition*> Plan::family_of(const Definition& callable) const {
  std::vector<const Definition*> family{&callable};
  for (std::size_t i = 0; i < family.size() && !members_[callable.id].is_static; ++i) {
    std::vector<const Definition*> relatives = members_[family[i]->id].overriders;
    relatives.insert(relatives.end(), family[i]->overridden.begin(), family[i]->overridden.end());
    for (const Definition* relative : relatives) {
      if (!members_[relative->id].is_static && std::ranges::find(family, relative) == family.end())
        family.push_back(relative);
    }
  }
  return family;
}

void Plan::choose_signature(const Definition& callable) {
  std::vector<JavaType> own;
  for (const Definition* relative : family_of(callable)) {
    std::vector<JavaType> variables;
    variables.reserve(callable.type_parameters.size());
    for (const std::string& name : callable.type_parameters)
      variables.push_back({.form = Form::variable, .variable = name});
    if (relative->type_parameters.size() != variables.size()) {
      refusals_.push_back({Severity::error, spec_.place(callable.position),
                           "overriding with other type parameters cannot be translated to Java", "untranslatable"});
    }
    for (std::size_t i = 0; i < relative->type->parts.size(); ++i) {
      const JavaType part =
          storable(instantiated(java_type(*relative->type->parts[i]), relative->type_parameters,
                                members_[callable.id].is_native ? std::vector<JavaType>() : variables));
      if (i == own.size()) own.push_back(part);
      own[i] = join(own[i], part);
    }
  }
  MemberPlan& plan = members_[callable.id];
  plan.type = callable.is_constructor ? JavaType{Form::nothing} : own.back();
  own.pop_back();
  plan.parameters = std::move(own);
}

void Plan::name_method(const Definition& callable, MethodsByName& others) {
  MemberPlan& plan = members_[callable.id];
  plan.is_native = callable.body != nullptr && callable.body->kind == Kind::not_yet_specified &&
                   is_one_of(callable.owner->name, {"IO", "MATH", "VDMUtil", "CSV"});
  choose_signature(callable);
  for (const Definition* relative : family_of(callable)) {
    if (plan.name.empty()) plan.name = members_[relative->id].name;
  }
  const auto clashes = [&](const std::string& name) {
    return std::ranges::any_of(others[name],
                               [&](const Definition* other) { return !can_be_told_apart(plan, members_[other->id]); });
  };
  const std::string& class_name = classes_[callable.owner->id].name;
  if (callable.is_constructor && clashes(class_name)) {
    refusals_.push_back(
        {Severity::error, spec_.place(callable.position),
         "constructors whose parameters Java cannot tell apart cannot be translated; give one another parameter",
         "untranslatable"});
  }
  if (plan.name.empty())
    plan.name = callable.is_constructor ? class_name : first_free(java_name(callable.name), clashes);
  if (!plan.inner_name.empty())
    plan.inner_name = callable.is_constructor ? "construct" + class_name : plan.name + "Of" + class_name;
  for (const Definition* other : others[plan.name]) {
    if (other->type->parts.size() == callable.type->parts.size() &&
        std::ranges::find(callable.overridden, other) == callable.overridden.end())
      plan.is_overloaded = members_[other->id].is_overloaded = true;
  }
}

}  // namespace hanrei::vdm::javagen

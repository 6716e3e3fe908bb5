#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/domain/survey.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

// Which classes get a machine.
namespace hanrei::extraction {
namespace {

using Classes = std::vector<const Class*>;

bool can_be_root(const Class& type) {
  const std::string_view name = simple_name(type.name);
  return type.is_own() && type.is_concrete() && (type.access & (java::flag::is_enum | java::flag::is_synthetic)) == 0 &&
         !name.empty() && !is_digit(name.front());
}

bool is_plumbing(Survey& survey, const Class& type) {
  std::string_view name = simple_name(type.name);
  return survey.stored_by(type) != nullptr || survey.code().is_subtype(type, "java/lang/Throwable") ||
         (remove_suffix(name, {"Builder", "BuilderImpl", "Test", "Tests", "Dto", "DTO", "Command", "Properties",
                               "Configuration", "Publisher", "JpaEntity", "Iterator", "Listener", "Adapter"}) &&
          (!name.empty() || contains(type.name, "$")));
}

bool has_mutator(Survey& survey, const Class& type) {
  const std::vector<const Field*> fields = survey.fields_of(type);
  const auto is_itself = [&](const Class& other) { return survey.code().is_subtype(type, other.name); };
  return survey.is_mutable(type) && std::ranges::any_of(survey.methods_of(type), [&](const Method* method) {
           if (method->is_constructor() || !survey.is_open(*method, is_itself)) return false;
           const Effects& effects = survey.effects_of(*method);
           return !effects.written.empty() || effects.changes_collections || stores_into_arrays(*method);
         });
}

bool is_service(Survey& survey, const Class& type) {
  if (!survey.repositories_used_by(type).empty()) return true;
  if (!type.name.ends_with("Service") && !is_annotated(type, {"Service", "DomainService", "ApplicationService"}))
    return false;
  return std::ranges::any_of(type.methods, [&](const Method& method) {
    return std::ranges::any_of(method.parameters(), [&](std::string_view descriptor) {
      const Class* passed = survey.code().of_type(descriptor);
      return passed != nullptr && std::ranges::any_of(survey.fields_of(*passed), [&](const Field* field) {
               return survey.effects_of(method).may_change(*field);
             });
    });
  });
}

bool is_marked(Survey& survey, const Class& type) {
  const Words marks{"AggregateRoot", "Aggregate", "AbstractAggregateRoot", "Entity", "DomainEntity"};
  return contains_any("/" + type.name, {"/domain/", "/model/"}) ||
         std::ranges::any_of(survey.code().lineage(type),
                             [&](const Class* one) {
                               return is_annotated(*one, marks) ||
                                      (one != &type && is_one_of(simple_name(one->name), marks));
                             }) ||
         std::ranges::any_of(survey.code().own(), [&](const Class* one) { return survey.stored_by(*one) == &type; });
}

Classes roots_by_convention(Survey& survey) {
  Classes found;
  std::set<std::string_view> marked_packages;
  const auto package_of = [](const Class* type) {
    return std::string_view(type->name).substr(0, type->name.rfind('/') + 1);
  };
  for (const Class* type : survey.code().own()) {
    if (!can_be_root(*type) || is_plumbing(survey, *type)) continue;
    if (is_service(survey, *type)) {
      found.push_back(type);
    } else if (has_mutator(survey, *type)) {
      found.push_back(type);
      if (is_marked(survey, *type)) marked_packages.insert(package_of(type));
    }
  }
  if (!marked_packages.empty())
    std::erase_if(found, [&](const Class* type) {
      return !marked_packages.contains(package_of(type)) && !is_service(survey, *type);
    });
  return found;
}

const Class& root_named(const CodeBase& code, const std::string& name) {
  Classes found = code.named(name);
  std::erase_if(found, [](const Class* type) { return !type->is_own(); });
  std::vector<std::string> names;
  for (const Class* type : found.empty() ? code.own() : std::span<const Class* const>(found)) {
    if (can_be_root(*type)) names.push_back(found.empty() ? type->title() : java::dotted(type->name));
  }
  if (found.empty()) throw InputError({}, "--root: there is no class " + quoted_text(name), did_you_mean(name, names));
  if (found.size() > 1)
    throw InputError({}, "--root: several classes are called " + quoted_text(name), "choose among " + listed(names));
  if (!can_be_root(*found[0]))
    throw InputError(place_of(*found[0]), fmt::format("{} is an interface, an enum or abstract", found[0]->title()),
                     "name a class that is instantiated");
  return *found[0];
}

bool share_repository(Survey& survey, const Classes& services, const Class& other) {
  const std::set<const Class*> used = survey.repositories_used_by(other);
  return std::ranges::any_of(services, [&](const Class* service) {
    return std::ranges::any_of(survey.repositories_used_by(*service),
                               [&](const Class* one) { return used.contains(one); });
  });
}

}  // namespace

std::vector<Root> find_roots(Survey& survey, std::span<const std::string> named, Diagnostics& diagnostics) {
  Classes left = named.empty() ? roots_by_convention(survey) : Classes{};
  for (const std::string& list : named) {
    for (const std::string_view name : split(list, ',')) {
      const Class* type = &root_named(survey.code(), std::string(trim(name)));
      if (std::ranges::count(left, type) == 0) left.push_back(type);
    }
  }
  if (left.empty()) {
    throw InputError(
        {},
        fmt::format(
            "no aggregate or service is among the {}. Looked for: a class with a field that a method other "
            "than a constructor changes, and a class with a field whose type is named *Repository",
            survey.code().own().size() == 1 ? "one class" : with_commas(survey.code().own().size()) + " classes"),
        "give the folder of the domain code, or name a class with --root");
  }
  std::vector<Root> roots;
  while (!left.empty()) {
    Root& root = roots.emplace_back(Root{left.front()});
    left.erase(left.begin());
    if (!is_service(survey, *root.type)) continue;
    root.services = {root.type};
    const auto shares = [&](const Class* other) { return share_repository(survey, root.services, *other); };
    for (auto next = std::ranges::find_if(left, shares); next != left.end();
         next = std::ranges::find_if(left, shares)) {
      root.services.push_back(*next);
      left.erase(next);
    }
    for (const Class* other : survey.code().own()) {
      if (std::ranges::count(root.services, other) > 0 || !can_be_root(*other) || !shares(other)) continue;
      diagnostics.push_back({Severity::warning, place_of(*other),
                             fmt::format("{0} uses a repository of {1}, and is not in its machine; add --root {0}",
                                         other->title(), root.type->title()),
                             "shared-repository"});
    }
  }
  return roots;
}

}  // namespace hanrei::extraction

#include "bridges/extraction/domain/survey.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::extraction {
namespace {

bool holds_collection(const Field& field) {
  const JavaType type = type_of(field);
  return container_of(type.class_name()) != Container::none || type.class_name().starts_with("java/util/concurrent/");
}

void count_classes(const JavaType& type, std::map<std::string, int>& counts) {
  ++counts[std::string(type.class_name())];
  for (const JavaType& argument : type.arguments) count_classes(argument, counts);
}

}  // namespace

bool stores_into_arrays(const Method& method) {
  return std::ranges::any_of(method.instructions, [](const java::Instruction& at) {
    return is_between(at.op, java::Op::iastore, java::Op::sastore);
  });
}

bool Effects::may_change(const Field& field) const {
  return written.contains(&field) || (changes_collections && read.contains(&field) && holds_collection(field));
}

bool Effects::changes_fields() const {
  return !written.empty() || std::ranges::any_of(read, [&](const Field* field) { return may_change(*field); });
}

Survey::Survey(const CodeBase& code) : code_(code) {
  for (const Class* type : code.own()) {
    for (const Method& method : type->methods) scan(method);
  }
}

void Survey::scan_call(const Method& method, const Method* called) {
  if (called == nullptr || called->owner->name == "java/lang/Object") return;
  auto bodies = bodies_.find(called);
  if (bodies == bodies_.end()) bodies = bodies_.emplace(called, code_.bodies_of(*called)).first;
  for (const Method* body : bodies->second) {
    uses_[&method].called.insert(body);
    callers_[body].insert(&method);
  }
}

void Survey::scan_access(const Method& method, const Field* field, bool writes) {
  if (field == nullptr) return;
  Effects& direct = uses_[&method].direct;
  (writes ? writers_ : readers_)[field].insert(&method);
  (writes ? direct.written : direct.read).insert(field);
}

void Survey::scan(const Method& method) {
  using java::Op;
  Effects& direct = uses_[&method].direct;
  for (std::size_t i = 0; i < method.instructions.size(); ++i) {
    const Op op = method.instructions[i].op;
    if (!is_between(op, Op::getstatic, Op::invokedynamic)) continue;
    const Method* lambda = op == Op::invokedynamic ? code_.lambda_in(method, i) : nullptr;
    const java::MemberName name = lambda != nullptr ? lambda->reference() : method.operand_of(i);
    if (op <= Op::putfield) {
      scan_access(method, code_.field(name), op == Op::putstatic || op == Op::putfield);
      continue;
    }
    const Class* owner = code_.find(name.owner);
    if (owner == nullptr) continue;
    const Method* called = code_.method(name);
    scan_call(method, called);
    direct.changes_collections |= is_collection_mutator(name);
    if (owner->is_own()) direct.repositories.insert(owner);
    if (name.name != "<init>") continue;
    const auto makes_one = [&](const java::Instruction& at) {
      return at.op == Op::create && method.owner->file->class_name(at.operand) == name.owner;
    };
    if (lambda == nullptr && std::ranges::none_of(method.instructions, makes_one)) continue;
    direct.created.insert(owner);
    instantiating_.insert(called);
  }
}

// Nothing calls it but, it seems, a framework: as an event handler, or from a superclass.
bool Survey::is_hook(const Method& method) const {
  const auto callers = callers_.find(&method);
  if (method.is_constructor() || (callers != callers_.end() && !callers->second.empty())) return false;
  return !method.member.name.starts_with("set") && (has_flag(method, java::flag::is_protected) ||
                                                    !method.owner->file->annotations(method.member.attributes).empty());
}

bool Survey::only_constructs(const Method& method) {
  if (method.is_constructor()) return true;
  const auto [known, is_new] = constructs_.emplace(&method, false);
  if (!is_new || has_flag(method, java::flag::is_public) || method.is_static() || is_hook(method)) return known->second;
  const std::set<const Method*>& callers = callers_[&method];
  // A package's method that nobody calls may still be the class's interface, as in a project without `public`.
  if (callers.empty() && !has_flag(method, java::flag::is_private | java::flag::is_protected)) return false;
  return known->second = std::ranges::all_of(callers, [&](const Method* caller) {
           return code_.is_subtype(*caller->owner, method.owner->name) && only_constructs(*caller);
         });
}

const Effects& Survey::effects_of(const Method& method) {
  const auto [entry, is_new] = effects_.try_emplace(&method);
  Effects& all = entry->second;
  if (!is_new) return all;
  std::set<const Method*> seen{&method};
  for (std::vector<const Method*> open{&method}; !open.empty();) {
    const Method& next = *open.back();
    open.pop_back();
    const Uses& uses = uses_[&next];
    all.read.insert(uses.direct.read.begin(), uses.direct.read.end());
    all.created.insert(uses.direct.created.begin(), uses.direct.created.end());
    all.changes_collections |= uses.direct.changes_collections;
    for (const Field* field : uses.direct.written) {
      const bool is_early = only_constructs(next) && code_.is_subtype(*next.owner, field->owner->name);
      (is_early ? all.initialised : all.written).insert(field);
    }
    for (const Class* type : uses.direct.repositories) {
      if (stored_by(*type) != nullptr) all.repositories.insert(&repository_of(*type));
    }
    for (const Method* called : uses.called) {
      if (seen.insert(called).second) open.push_back(called);
    }
  }
  return all;
}

std::vector<const Field*> Survey::fields_of(const Class& type) const {
  std::vector<const Field*> fields;
  for (const Class* ancestor : code_.lineage(type)) {
    for (const Field& field : ancestor->fields) {
      if (ancestor->is_own() && !field.is_static()) fields.push_back(&field);
    }
  }
  return fields;
}

std::vector<const Method*> Survey::methods_of(const Class& type) const {
  std::vector<const Method*> methods;
  for (const Class* ancestor : code_.lineage(type)) {
    for (const Method& method : ancestor->methods) {
      if (method.instructions.empty() || method.member.name == "<clinit>") continue;
      const bool is_inherited =
          !method.is_constructor() && own_method(type, method.member.name, method.member.descriptor) == &method;
      if (ancestor == &type || is_inherited) methods.push_back(&method);
    }
  }
  return methods;
}

const std::vector<const Class*>& Survey::implementations_of(const Class& type) {
  const auto [entry, is_new] = implementations_.try_emplace(&type);
  if (is_new) {
    std::ranges::copy_if(code_.own(), std::back_inserter(entry->second),
                         [&](const Class* one) { return one->is_concrete() && code_.is_subtype(*one, type.name); });
  }
  return entry->second;
}

const Method* Survey::own_method(const Class& type, std::string_view name, std::string_view descriptor) const {
  for (const Class* ancestor : code_.lineage(type)) {
    for (const Method& method : ancestor->methods) {
      if (method.member.name != name || method.member.descriptor != descriptor) continue;
      if (!method.instructions.empty()) return &method;
      if (!ancestor->is_interface() && !method.is_abstract()) return nullptr;
    }
  }
  return nullptr;
}

bool Survey::is_open(const Method& method, const std::function<bool(const Class&)>& is_inside) const {
  const bool is_lambda = method.member.name.starts_with("lambda$");
  // A bridge leads to a method that counts itself, unless that is of a superclass which is not public.
  const bool is_bridge = has_flag(method, java::flag::is_public) && has_flag(method, java::flag::is_synthetic) &&
                         std::ranges::count(method.instructions, java::Op::invokespecial, &java::Instruction::op) == 0;
  if (is_lambda || is_bridge) return false;
  if (has_flag(method, java::flag::is_public) || is_hook(method)) return true;
  const auto callers = callers_.find(&method);
  if (callers == callers_.end() || callers->second.empty()) {
    const bool is_for_mappers = method.is_constructor() && method.parameters().empty() &&
                                std::ranges::count_if(method.owner->methods, &Method::is_constructor) > 1;
    return !has_flag(method, java::flag::is_private | java::flag::is_protected) && !is_for_mappers;
  }
  const bool is_packages_own = (method.owner->access & java::flag::is_public) == 0 &&
                               !contains(method.owner->name, "$") &&
                               !has_flag(method, java::flag::is_private | java::flag::is_protected);
  return std::ranges::any_of(callers->second, [&](const Method* caller) {
    return !is_inside(*caller->owner) || (is_packages_own && caller->owner == method.owner);
  });
}

bool Survey::is_assignable(const Field& field, const std::function<bool(const Class&)>& is_inside) const {
  if (has_flag(field, java::flag::is_final)) return false;
  const auto writers = writers_.find(&field);
  return has_flag(field, java::flag::is_public) ||
         (writers != writers_.end() && std::ranges::any_of(writers->second, [&](const Method* writer) {
            return !is_inside(*writer->owner) && !code_.is_subtype(*writer->owner, field.owner->name);
          }));
}

bool Survey::is_read_outside(const Field& field, const std::function<bool(const Class&)>& is_inside) const {
  const auto readers = readers_.find(&field);
  return has_flag(field, java::flag::is_public) ||
         (readers != readers_.end() && std::ranges::any_of(readers->second, [&](const Method* reader) {
            return !is_inside(*reader->owner) && !code_.is_subtype(*reader->owner, field.owner->name);
          }));
}

bool Survey::is_fixed_static(const Field& field) {
  const auto is_early = [&](const Method* method) {
    return method->member.name == "<clinit>" && method->owner == field.owner;
  };
  if (!field.owner->is_own() || !std::ranges::all_of(writers_[&field], is_early)) return false;
  if (field.member.descriptor.starts_with('[') && !has_flag(field, java::flag::is_synthetic))
    return std::ranges::all_of(readers_[&field],
                               [&](const Method* reader) { return is_early(reader) || !stores_into_arrays(*reader); });
  if (!holds_collection(field)) return true;
  return std::ranges::all_of(readers_[&field], [&](const Method* reader) {
    return is_early(reader) || !uses_[reader].direct.changes_collections;
  });
}

bool Survey::is_injected(const Field& field) {
  return writers_[&field].empty() && !field.owner->file->annotations(field.member.attributes).empty();
}

bool Survey::may_become_null(const Field& field) {
  const auto has_null = [](const Method* method) {
    return std::ranges::count(method->instructions, java::Op::aconst_null, &java::Instruction::op) > 0;
  };
  return std::ranges::any_of(writers_[&field], [&](const Method* writer) {
    return has_null(writer) || std::ranges::any_of(callers_[writer], has_null);
  });
}

bool Survey::is_changed_later(const Field& field, const Class& type) {
  if (has_flag(field, java::flag::is_public) && !has_flag(field, java::flag::is_final)) return true;
  const auto is_late = [&](const Method* writer) {
    return !only_constructs(*writer) || !code_.is_subtype(*writer->owner, field.owner->name);
  };
  if (std::ranges::any_of(writers_[&field], is_late)) return true;
  const JavaType declared = type_of(field);
  std::map<std::string, int> named;
  count_classes(declared, named);
  const auto is_mutable_part = [&](const auto& entry) {
    const Class* part = code_.find(entry.first);
    return part != nullptr && part->is_own() && is_mutable(*part);
  };
  if (std::ranges::any_of(named, is_mutable_part)) return true;
  if (!holds_collection(field) && !declared.descriptor.starts_with('[')) return false;
  return std::ranges::any_of(methods_of(type), [&](const Method* method) {
    return !only_constructs(*method) && (effects_of(*method).may_change(field) ||
                                         (readers_[&field].contains(method) && stores_into_arrays(*method)));
  });
}

bool Survey::is_mutable(const Class& type) {
  const auto [known, is_new] = mutable_.emplace(&type, false);
  if (!is_new || type.super_name == "java/lang/Enum") return known->second;
  return known->second =
             std::ranges::any_of(fields_of(type), [&](const Field* field) { return is_changed_later(*field, type); });
}

// By its name, by the type arguments of what it extends, or else by the class that its methods name most.
const Class* Survey::find_stored(const Class& type) {
  std::string_view stem = simple_name(type.name);
  const auto& lineage = code_.lineage(type);
  const bool is_named = remove_suffix(stem, {"Repository", "Repo", "Dao", "DAO"});
  if (!is_named && !is_annotated(type, {"Repository"}) &&
      std::ranges::none_of(lineage, [](const Class* one) { return one->name.ends_with("Repository"); }))
    return nullptr;
  for (const Class* ancestor : lineage) {
    if (ancestor != &type && ancestor->is_own() && stored_by(*ancestor) != nullptr) return stored_by(*ancestor);
  }
  std::map<std::string, int> counts;
  for (const JavaType& general : supertypes_of(type)) {
    if (!general.arguments.empty()) counts[std::string(general.arguments[0].class_name())] += 1000;
  }
  for (const Method& method : type.methods) {
    count_classes(result_type(method), counts);
    if (method.parameters().size() == 1 && is_one_of(method.member.name, {"save", "add", "store", "insert"}))
      counts[std::string(parameter_types(method)[0].class_name())] += 100;
  }
  const Class* best = nullptr;
  int most = 0;
  for (const auto& [name, count] : counts) {
    const Class* one = code_.find(name);
    if (one == nullptr || !one->is_own() || one == &type) continue;
    const int score = count + (simple_name(name) == stem ? 10000 : 0);
    if (score > most) std::tie(best, most) = std::pair(one, score);
  }
  return best;
}

const Class* Survey::stored_by(const Class& type) {
  const auto [known, is_new] = stored_.emplace(&type, nullptr);
  if (is_new && type.is_own()) known->second = find_stored(type);
  return known->second;
}

const Class& Survey::repository_of(const Class& type) {
  const Class* general = &type;
  for (const Class* ancestor : code_.lineage(type)) {
    if (stored_by(*ancestor) == stored_by(type)) general = ancestor;
  }
  return *general;
}

std::set<const Class*> Survey::repositories_used_by(const Class& type) {
  std::set<const Class*> used;
  for (const Field* field : stored_by(type) == nullptr ? fields_of(type) : std::vector<const Field*>{}) {
    const Class* held = code_.of_type(field->member.descriptor);
    if (held != nullptr && stored_by(*held) != nullptr) used.insert(&repository_of(*held));
  }
  return used;
}

}  // namespace hanrei::extraction

#include "bridges/extraction/contracts/usage.hpp"

#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

bool is_visible(const Field& member, const Class& from) {
  return has_flag(member, java::flag::is_public) ||
         (!has_flag(member, java::flag::is_private) && package_of(member.owner->name) == package_of(from.name));
}

// It gives the field, or a copy or a view of it.
std::optional<Reading> getter_reading(const CodeBase& code, const Method& method, const Field& field) {
  using java::Op;
  if (method.is_static() || !method.parameters().empty() || has_flag(method, java::flag::is_synthetic)) return {};
  Reading reading{std::string(method.member.name) + "()", std::string(method.result())};
  int reads = 0;
  for (std::size_t i = 0; i < method.instructions.size(); ++i) {
    const Op op = method.instructions[i].op;
    if (op == Op::getfield && code.field(method.operand_of(i)) == &field) {
      ++reads;
    } else if (java::code::is_call(op)) {
      const java::MemberName called = method.operand_of(i);
      const bool wraps =
          is_one_of(called.name, {"<init>", "copyOf", "ofNullable"}) || called.name.starts_with("unmodifiable");
      if (!called.owner.starts_with("java/util/") || !wraps) return std::nullopt;
    } else if (op != Op::aload && op != Op::create && op != Op::dup && op != Op::checkcast &&
               !java::code::is_return(op)) {
      return std::nullopt;
    }
  }
  return reads == 1 ? std::optional(reading) : std::nullopt;
}

bool is_maker(const Method& method, const Class& root) {
  return method.owner == &root &&
         (method.is_constructor() || (method.is_static() && method.result() == root.descriptor()));
}

}  // namespace

std::optional<Reading> reading_of(const CodeBase& code, const Class& root, const Field& field) {
  Reading direct{std::string(field.member.name), std::string(field.member.descriptor)};
  if (field.owner == &root) return direct;
  for (const Method& method : field.owner->methods) {
    if (const auto reading = getter_reading(code, method, field); reading && is_visible(method, root)) return reading;
  }
  const bool is_reachable = code.is_subtype(root, field.owner->name)
                                ? has_flag(field, java::flag::is_protected)
                                : top_level_of(field.owner->name) == top_level_of(root.name);
  return is_reachable || is_visible(field, root) ? std::optional(direct) : std::nullopt;
}

std::optional<Reading> listing_of(const CodeBase& code, const Field& repository, std::string_view member_descriptor) {
  const Class* declared = code.of_type(repository.member.descriptor);
  if (declared == nullptr) return std::nullopt;
  for (const Class* type : code.lineage(*declared)) {
    for (const Method& method : type->methods) {
      const Class* result = code.of_type(method.result());
      if (!type->file || result == nullptr || !method.parameters().empty() ||
          !is_one_of(method.member.name, {"findAll", "getAll", "all", "listAll"}) ||
          !code.is_subtype(*result, "java/util/Collection"))
        continue;
      const std::string_view signature = type->file->text_attribute(method.member.attributes, "Signature");
      if (contains_any(signature, {member_descriptor, "<T"}))
        return Reading{std::string(method.member.name) + "()", std::string(method.result())};
    }
  }
  return std::nullopt;
}

std::vector<std::string> subclasses_of(const CodeBase& code, const Class& root) {
  std::vector<std::string> titles;
  for (const Class* type : code.own()) {
    if (type != &root && type->is_concrete() && code.is_subtype(*type, root.name)) titles.push_back(type->title());
  }
  return titles;
}

Usage::Usage(const CodeBase& code) : code_(code) {
  for (const Class* type : code.own()) {
    for (const Method& method : type->methods) {
      for (std::size_t i = 0; i < method.instructions.size(); ++i) {
        const java::Op op = method.instructions[i].op;
        const Method* called = java::code::is_call(op)         ? code.method(method.operand_of(i))
                               : op == java::Op::invokedynamic ? code.lambda_in(method, i)
                                                               : nullptr;
        if (called == nullptr) continue;
        for (const Method* body : code.bodies_of(*called)) {
          callees_[&method].insert(body);
          callers_[body].insert(&method);
        }
      }
    }
  }
}

MethodSet Usage::callers_of(const Method& method) const {
  const auto found = callers_.find(&method);
  return found == callers_.end() ? MethodSet() : found->second;
}

MethodSet Usage::reached_from(const Method& method) const {
  MethodSet reached;
  for (std::vector open{&method}; !open.empty();) {
    const auto found = callees_.find(open.back());
    open.pop_back();
    if (found == callees_.end()) continue;
    for (const Method* callee : found->second) {
      if (reached.insert(callee).second) open.push_back(callee);
    }
  }
  return reached;
}

std::vector<const Method*> Usage::operations_of(const ExtractedMachine& machine) const {
  const Class& root = *machine.root;
  const auto is_stranger = [&](const Method* caller) {
    return top_level_of(caller->owner->name) != top_level_of(root.name) &&
           !code_.is_subtype(root, caller->owner->name) && !code_.is_subtype(*caller->owner, root.name);
  };
  std::vector<const Method*> makers;
  std::vector<const Method*> methods;
  for (const Class* type : code_.lineage(root)) {
    for (const Method& method : type->methods) {
      if (method.instructions.empty() || type->is_interface() || has_flag(method, java::flag::is_synthetic) ||
          is_one_of(method.member.name, {"equals", "hashCode", "toString"}))
        continue;
      const bool is_own_method = !method.is_static() && !method.is_constructor() &&
                                 code_.method({root.name, method.member.name, method.member.descriptor}) == &method;
      const bool is_open = has_flag(method, java::flag::is_public) ||
                           std::ranges::any_of(callers_of(method), is_stranger) ||
                           std::ranges::count(machine.translations, &method, &Translation::method) > 0;
      if (is_open && is_own_method) methods.push_back(&method);
      if (is_open && is_maker(method, root) && root.is_concrete()) makers.push_back(&method);
    }
  }
  makers.insert(makers.end(), methods.begin(), methods.end());
  return makers;
}

// Whether it can leave an object half made or half changed.
bool Usage::meddles(const Method& method, const Class& root) const {
  for (std::size_t i = 0; i < method.instructions.size(); ++i) {
    const java::Op op = method.instructions[i].op;
    const Field* used = op == java::Op::putfield || op == java::Op::getfield ? code_.field(method.operand_of(i))
                        : java::code::is_call(op)                            ? code_.method(method.operand_of(i))
                                                                             : nullptr;
    if (used != nullptr && used->owner->is_own() && !used->is_static() && used->member.name != "<init>" &&
        code_.is_subtype(root, used->owner->name) &&
        (has_flag(*used, java::flag::is_private | java::flag::is_protected) || op == java::Op::putfield))
      return true;
  }
  return false;
}

Checkpoints Usage::checkpoints_of(const ExtractedMachine& machine) const {
  const Class& root = *machine.root;
  const auto is_translated = [&](const Method* method) {
    return std::ranges::count(machine.translations, method, &Translation::method) > 0;
  };
  const auto is_plain_factory = [&](const Method* caller) {
    return caller->is_static() && is_translated(caller) && !meddles(*caller, root);
  };
  Checkpoints points;
  for (const Method& method : root.methods) {
    if (method.is_static() || method.instructions.empty() || has_flag(method, java::flag::is_synthetic)) continue;
    const MethodSet callers = callers_of(method);
    if (is_translated(&method) ||
        (method.is_constructor() && !callers.empty() && std::ranges::all_of(callers, is_plain_factory)))
      points.checked.insert(&method);
  }
  // Where calls cannot be counted, what they lead to is not checked.
  for (const auto& [caller, callees] : callees_) {
    if ((caller->owner == &root && !caller->is_static()) || !meddles(*caller, root)) continue;
    for (const Method* one : reached_from(*caller)) {
      if (!one->is_constructor() && points.checked.erase(one) > 0) points.interrupting.insert(one);
    }
  }
  const auto is_checked_call = [&](const Method* one) {
    return !one->is_constructor() && points.checked.contains(one);
  };
  for (const Method& method : root.methods) {
    const bool is_entry = method.is_constructor() || is_translated(&method);
    if (is_entry && !method.is_static() && !has_flag(method, java::flag::is_synthetic) &&
        std::ranges::any_of(reached_from(method), is_checked_call))
      points.nesting.insert(&method);
  }
  return points;
}

}  // namespace hanrei::contracts

#include "notations/vdm/compiler/own_equality.hpp"

#include <algorithm>
#include <unordered_set>

namespace hanrei::vdm::exec {
namespace {

// Whether the type, or one that its values hold, passes the test. Records look after their own fields.
template <typename Test>
bool is_or_holds(const Type* type, const Test& test) {
  std::unordered_set<const Definition*> seen;
  for (std::vector open{type}; !open.empty();) {
    const Type* next = open.back();
    open.pop_back();
    if (next == nullptr || next->kind == TypeKind::function || next->kind == TypeKind::operation) continue;
    if (test(*next)) return true;
    if (next->kind == TypeKind::named) {
      if (next->definition != nullptr && seen.insert(next->definition).second) open.push_back(next->definition->type);
    } else if (next->kind != TypeKind::record) {
      open.insert(open.end(), next->parts.begin(), next->parts.end());
    }
  }
  return false;
}

}  // namespace

const Definition* equality_of(const Type* type) {
  for (int names = 0; type != nullptr && names < 100; ++names) {
    if (type->kind == TypeKind::optional) {
      type = type->parts[0];
      continue;
    }
    if (type->definition == nullptr) break;
    if (type->definition->equality != nullptr) return type->definition->equality;
    if (type->kind != TypeKind::named) break;
    type = type->definition->type;
  }
  return nullptr;
}

bool hides_equality(const Type* type) {
  return is_or_holds(type, [](const Type& part) {
    if (part.kind != TypeKind::named || part.definition == nullptr) return false;
    return part.definition->equality != nullptr && part.definition->type->kind != TypeKind::record;
  });
}

bool has_keys_that_hide_equality(const Type* type) {
  return is_or_holds(type, [](const Type& part) {
    if (part.kind != TypeKind::set && part.kind != TypeKind::map) return false;
    return std::ranges::any_of(std::span(part.parts).first(part.injective ? 2 : 1), hides_equality);
  });
}

}  // namespace hanrei::vdm::exec

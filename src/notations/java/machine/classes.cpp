#include "notations/java/machine/classes.hpp"

#include <algorithm>

namespace hanrei::java {
namespace {

// The method of the most specific interface, and one with a body if there is a choice.
const Method* inherited_from_interfaces(const Class& type, std::string_view name, std::string_view descriptor) {
  const Method* best = nullptr;
  for (const Class* interface : type.all_interfaces) {
    const Method* found = interface->own_method(name, descriptor);
    if (found == nullptr || found->is(flag::is_static | flag::is_private)) continue;
    if (best == nullptr || interface->is_a(*best->owner) ||
        (best->is(flag::is_abstract) && !best->owner->is_a(*interface)))
      best = found;
  }
  return best;
}

}  // namespace

std::string Method::title() const { return dotted(owner->name) + "." + std::string(name); }

bool Class::implements_or_covaries(const Class& other) const {
  if (other.is(flag::is_interface)) return std::ranges::find(all_interfaces, &other) != all_interfaces.end();
  return element == 'L' && other.element == 'L' && component->is_a(*other.component);
}

std::string Class::descriptor() const {
  if (primitive != 0) return {primitive};
  return element != 0 ? name : "L" + name + ";";
}

std::string_view Class::package() const {
  const std::size_t slash = name.rfind('/');
  return std::string_view(name).substr(0, slash == std::string::npos ? 0 : slash);
}

const Method* Class::own_method(std::string_view method, std::string_view type) const {
  const auto found =
      std::ranges::find_if(methods, [&](const Method& own) { return own.name == method && own.descriptor == type; });
  return found == methods.end() ? nullptr : &*found;
}

const Method* Class::find_method(std::string_view method, std::string_view type) const {
  for (const Class* level = this; level != nullptr; level = level->super) {
    if (const Method* found = level->own_method(method, type)) return found;
  }
  return inherited_from_interfaces(*this, method, type);
}

const Field* Class::find_field(std::string_view field, std::string_view type) const {
  const auto own_field = [&](const Class& level) -> const Field* {
    const auto found = std::ranges::find_if(
        level.fields, [&](const Field& own) { return own.name == field && (type.empty() || own.descriptor == type); });
    return found == level.fields.end() ? nullptr : &*found;
  };
  for (const Class* level = this; level != nullptr; level = level->super) {
    if (const Field* found = own_field(*level)) return found;
    for (const Class* interface : level->all_interfaces) {
      if (const Field* found = own_field(*interface); found != nullptr && !level->super->is_a(*interface)) return found;
    }
  }
  return nullptr;
}

const Method& Class::select(const Method& called) const {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a method lasts as long as its class
  if (called.is(flag::is_private | flag::is_final)) return called;
  // A method of a package is overridden from outside only by way of one inside that widens it.
  bool is_open = called.is(flag::is_public | flag::is_protected);
  const Method* chosen = nullptr;
  for (const Class* level : ancestors) {
    const Method* found = level->own_method(called.name, called.descriptor);
    if (found == nullptr || found->is(flag::is_static | flag::is_private)) continue;
    if (!is_open && level->package() != called.owner->package()) continue;
    chosen = found;
    is_open |= found->is(flag::is_public | flag::is_protected);
  }
  if (chosen == nullptr) chosen = inherited_from_interfaces(*this, called.name, called.descriptor);
  return chosen != nullptr ? *chosen : called;
}

Slot Object::load(std::size_t offset, char kind, unsigned width) const {
  Slot value = 0;
  std::memcpy(&value, data() + offset, width);
  if (kind == 'B') return static_cast<std::uint32_t>(std::int32_t{static_cast<std::int8_t>(value)});
  if (kind == 'S') return static_cast<std::uint32_t>(std::int32_t{static_cast<std::int16_t>(value)});
  return value;
}

}  // namespace hanrei::java

#include "notations/java/machine/native.hpp"

#include <algorithm>

namespace hanrei::java {
namespace {

bool fits(std::string_view pattern, const Method& method) {
  if (pattern == "*") return !method.name.starts_with('<');
  if (!pattern.starts_with(method.name)) return false;
  return pattern.size() == method.name.size() || pattern.substr(method.name.size()) == method.descriptor;
}

}  // namespace

void Call::continue_as(const Method& other, std::span<const Slot> other_arguments) {
  const Method& entry = other.assembly && other.is(flag::is_static) ? other : vm.runtime.stub_for(other);
  vm.push(entry, arguments, vm.frame_->flags & Frame::quiet);
  if (!other_arguments.empty()) std::memmove(arguments, other_arguments.data(), other_arguments.size_bytes());
  sequel = Sequel::has_called;
}

void Natives::add(std::string_view owner, std::string_view method, Native native) {
  by_owner_[owner].emplace_back(method, std::move(native));
}

void Natives::add(std::string_view owner, std::initializer_list<std::string_view> methods, const Native& native) {
  for (const std::string_view method : methods) add(owner, method, native);
}

void Natives::ignore(std::string_view owner, std::initializer_list<std::string_view> methods) {
  give(owner, methods, 0);
}

void Natives::silence(std::string_view owner, std::initializer_list<std::string_view> methods) {
  add(owner, methods, [](Call& call) { call.run_quietly(); });
}

void Natives::give(std::string_view owner, std::initializer_list<std::string_view> methods, Slot result) {
  add(owner, methods, [result](Call& call) { call.result = result; });
}

void Natives::attach(Class& type) const {
  const auto found = by_owner_.find(type.name);
  for (Method& method : type.methods) {
    if (method.is(flag::is_native) && (method.name == "registerNatives" || method.name == "initIDs"))
      method.native = [](Call& /*call*/) {};
    if (found == by_owner_.end()) continue;
    for (const auto& [pattern, native] : found->second) {
      if (fits(pattern, method) && (pattern != "*" || !method.native)) method.native = native;
    }
  }
}

}  // namespace hanrei::java

// What a Class knows without reflecting on its members.
#include <algorithm>
#include <ranges>

#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

// Those of a nested class are in the list of nested classes.
std::uint16_t modifiers_of(const Class& type) {
  constexpr std::uint16_t visibility = flag::is_public | flag::is_private | flag::is_protected;
  if (type.element != 0) return (modifiers_of(*type.component) & visibility) | flag::is_final | flag::is_abstract;
  if (const auto nested = type.file ? type.file->attribute(type.file->attributes, "InnerClasses") : std::nullopt) {
    ByteReader in(*nested);
    for (unsigned count = in.u2(); count > 0; --count) {
      const std::string_view name = type.file->class_name(in.u2());
      in.u4();
      if (const std::uint16_t access = in.u2(); name == type.name) return access;
    }
  }
  return type.access & ~flag::is_synchronized;
}

void class_for_name(Call& call) {
  const std::string name = call.text(0);
  const Class* type = contains(name, "/") ? nullptr : call.vm.runtime.find(replace_all(name, ".", "/"));
  if (type == nullptr) call.vm.throw_new("java/lang/ClassNotFoundException", name);
  if (call.int32(1) == 0 || call.vm.initialise(*type)) call.give(call.vm.runtime.mirror(*type));
}

void primitive_class(Call& call) {
  for (const char letter : std::string_view("ZBCSIJFDV")) {
    if (source_name({&letter, 1}) == call.text(0))
      call.give(call.vm.runtime.mirror(call.vm.runtime.type_of({&letter, 1})));
  }
}

void enum_constants(Call& call) {
  const Class& type = call.type(0);
  const Method* values = type.is(flag::is_enum) ? type.own_method("values", "()[" + type.descriptor()) : nullptr;
  if (values != nullptr && values->is(flag::is_static)) call.continue_as(*values, {});
}

// The innermost frame is that of the method that asks.
void caller_class(Call& call) {
  for (const Frame& frame : call.vm.frames() | std::views::reverse | std::views::drop(1)) {
    const Class& owner = *frame.code->method->owner;
    const bool is_go_between = is_one_of(owner.package(), {"java/lang/reflect", "jdk/internal/reflect"});
    if (owner.is_jdk() && (frame.code->method->member == nullptr || is_go_between)) continue;
    call.give(call.vm.runtime.mirror(owner));
    return;
  }
  call.give(call.vm.runtime.mirror(*call.vm.runtime.known.object));
}

void new_reflected_array(Call& call) {
  const Class& component = call.type(0);
  if (component.primitive == 'V' || component.name.find_first_not_of('[') >= 255)
    call.vm.throw_new("java/lang/IllegalArgumentException");
  call.give(call.vm.new_array(call.vm.runtime.array_of(component), call.int32(1)));
}

}  // namespace

void add_mirrors(Natives& natives) {
  constexpr std::string_view mirror = "java/lang/Class";
  const auto test = [&](std::string_view name, bool (*holds)(const Class&)) {
    natives.add(mirror, name, [holds](Call& call) { call.give(holds(call.type(0))); });
  };
  test("isArray", [](const Class& type) { return type.element != 0; });
  test("isPrimitive", [](const Class& type) { return type.primitive != 0; });
  test("isInterface", [](const Class& type) { return type.is(flag::is_interface); });
  test("isHidden", [](const Class& type) { return type.is_hidden; });
  test("desiredAssertionStatus", [](const Class& type) { return type.origin == Origin::user; });
  natives.add(mirror, "getPrimitiveClass", primitive_class);
  natives.add(mirror, "forName0", class_for_name);
  natives.add(mirror, "getEnumConstantsShared", enum_constants);
  natives.add(mirror, "getModifiers", [](Call& call) { call.give(modifiers_of(call.type(0))); });
  natives.add(mirror, "getSuperclass", [](Call& call) {
    const Class& type = call.type(0);
    if (type.super != nullptr && !type.is(flag::is_interface)) call.give(call.vm.runtime.mirror(*type.super));
  });
  natives.add(mirror, "isInstance",
              [](Call& call) { call.give(call.ref(1) != 0 && call.vm.class_of(call.ref(1)).is_a(call.type(0))); });
  natives.add(mirror, "isAssignableFrom", [](Call& call) { call.give(call.type(1).is_a(call.type(0))); });
  natives.silence(mirror, {"getSimpleName", "getCanonicalName", "reflectionData", "privateGetDeclaredFields",
                           "privateGetDeclaredMethods", "privateGetDeclaredConstructors", "privateGetPublicMethods",
                           "privateGetPublicFields", "getInterfaces", "getReflectionFactory"});
  natives.add("jdk/internal/reflect/Reflection", "getCallerClass", caller_class);
  natives.add("java/lang/reflect/Array", "newArray", new_reflected_array);
  natives.add("java/lang/reflect/Array", "getLength", [](Call& call) {
    if (call.vm.class_of(call.ref(0)).element == 0)
      call.vm.throw_new("java/lang/IllegalArgumentException", "Argument is not an array");
    call.give(call.vm.object(call.ref(0)).length);
  });
}

}  // namespace hanrei::java

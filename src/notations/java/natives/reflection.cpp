#include "notations/java/natives/reflecting.hpp"

#include <algorithm>

#include "notations/java/natives/natives.hpp"

// What a class file says of its class and members, as the objects of java.lang.reflect.
namespace hanrei::java {
namespace {

constexpr std::string_view mirror_class = "java/lang/Class";

std::string_view attribute_of(const Class& type, std::string_view name) {
  return type.file ? type.file->attribute(type.file->attributes, name).value_or("") : "";
}

Ref interned(Machine& vm, std::string_view text) { return text.empty() ? 0 : vm.runtime.intern(utf16_of(text)); }

Ref mirror_for(Machine& vm, std::string_view descriptor) { return vm.runtime.mirror(vm.runtime.type_of(descriptor)); }

Ref mirror_at(Machine& vm, const ClassFile& file, std::size_t index) {
  return index == 0 ? 0 : vm.runtime.mirror(vm.runtime.load(file.class_name(index)));
}

// Of an attribute that is a count and then classes.
Ref listed_classes(Machine& vm, const ClassFile& file, std::string_view attribute) {
  std::vector<Ref> mirrors;
  for (ByteReader in(attribute.substr(std::min<std::size_t>(2, attribute.size()))); !in.rest().empty();) {
    mirrors.push_back(mirror_at(vm, file, in.u2()));
  }
  return array_with(vm, mirror_class, mirrors);
}

Ref blank(Machine& vm, std::string_view name) {
  const Class& type = vm.runtime.load(name);
  vm.initialise(type);
  return vm.allocate(type);
}

Ref attribute_bytes(Machine& vm, const ClassFile& file, Attributes table, std::string_view name) {
  const auto bytes = file.attribute(table, name);
  return bytes ? bytes_with(vm, *bytes) : 0;
}

Ref reflected(Machine& vm, std::string_view kind, const Class& owner, const ClassFile& file, Attributes table) {
  const Ref member = blank(vm, kind);
  vm.set(member, "clazz", vm.runtime.mirror(owner));
  vm.set(member, "signature", interned(vm, file.text_attribute(table, "Signature")));
  vm.set(member, "annotations", attribute_bytes(vm, file, table, "RuntimeVisibleAnnotations"));
  return member;
}

const ClassFile* file_of(const Class& type) { return type.file ? &*type.file : nullptr; }

void declared_fields(Call& call) {
  Machine& vm = call.vm;
  const Class& type = call.type(0);
  const ClassFile* file = file_of(type);
  std::vector<Ref> found;
  for (const Field& field : type.fields) {
    if (file == nullptr || field.member == nullptr || (call.int32(1) != 0 && !field.is(flag::is_public))) continue;
    const Ref ref = reflected(vm, "java/lang/reflect/Field", type, *file, field.member->attributes);
    const bool is_fixed =
        field.is(flag::is_static) || (type.super != nullptr && type.super->name == "java/lang/Record");
    vm.set(ref, "name", interned(vm, field.name));
    vm.set(ref, "type", mirror_for(vm, field.descriptor));
    vm.set(ref, "modifiers", field.member->access);
    vm.set(ref, "trustedFinal", field.is(flag::is_final) && is_fixed ? 1 : 0);
    vm.set(ref, "slot", &field - type.fields.data());
    found.push_back(ref);
  }
  call.give(array_with(vm, "java/lang/reflect/Field", found));
}

Ref reflected_method(Machine& vm, const Method& method, const ClassFile& file) {
  const bool is_constructor = method.name == "<init>";
  const Attributes table = method.member->attributes;
  const Ref ref = reflected(vm, is_constructor ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method",
                            *method.owner, file, table);
  std::vector<Ref> parameters;
  for (const std::string_view type : parameters_of(method.descriptor)) parameters.push_back(mirror_for(vm, type));
  vm.set(ref, "parameterTypes", array_with(vm, mirror_class, parameters));
  vm.set(ref, "exceptionTypes", listed_classes(vm, file, file.attribute(table, "Exceptions").value_or("")));
  vm.set(ref, "parameterAnnotations", attribute_bytes(vm, file, table, "RuntimeVisibleParameterAnnotations"));
  vm.set(ref, "modifiers", method.member->access);
  vm.set(ref, "slot", &method - method.owner->methods.data());
  if (is_constructor) return ref;
  vm.set(ref, "name", interned(vm, method.name));
  vm.set(ref, "returnType", mirror_for(vm, result_of(method.descriptor)));
  vm.set(ref, "annotationDefault", attribute_bytes(vm, file, table, "AnnotationDefault"));
  return ref;
}

void declared_methods(Call& call) {
  const Class& type = call.type(0);
  const ClassFile* file = file_of(type);
  const bool wants_constructors = call.method.name == "getDeclaredConstructors0";
  std::vector<Ref> found;
  for (const Method& method : type.methods) {
    if (file == nullptr || method.member == nullptr || (call.int32(1) != 0 && !method.is(flag::is_public))) continue;
    if (wants_constructors ? method.name == "<init>" : !method.name.starts_with('<')) {
      found.push_back(reflected_method(call.vm, method, *file));
    }
  }
  call.give(
      array_with(call.vm, wants_constructors ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method", found));
}

void record_components(Call& call) {
  Machine& vm = call.vm;
  const Class& type = call.type(0);
  ByteReader in(attribute_of(type, "Record"));
  const ClassFile* file = file_of(type);
  if (file == nullptr || in.rest().empty()) return;
  std::vector<Ref> components(in.u2());
  for (Ref& component : components) {
    const std::string_view name = file->text(in.u2());
    const std::string_view descriptor = file->text(in.u2());
    const Attributes table{in.rest()};
    for (unsigned left = in.u2(); left > 0; --left) {
      in.u2();
      in.take(in.u4());
    }
    const Method* accessor = type.own_method(name, "()" + std::string(descriptor));
    if (accessor == nullptr) throw DamagedClass("a component of the record has no accessor");
    component = reflected(vm, "java/lang/reflect/RecordComponent", type, *file, table);
    vm.set(component, "name", interned(vm, name));
    vm.set(component, "type", mirror_for(vm, descriptor));
    vm.set(component, "accessor", reflected_method(vm, *accessor, *file));
  }
  call.give(array_with(vm, "java/lang/reflect/RecordComponent", components));
}

void method_parameters(Call& call) {
  Machine& vm = call.vm;
  const Method& method = method_behind(vm, call.ref(0));
  const ClassFile* file = file_of(*method.owner);
  ByteReader in(file->attribute(method.member->attributes, "MethodParameters").value_or(""));
  if (in.rest().empty()) return;
  std::vector<Ref> parameters(in.u1());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Ref parameter = parameters[index] = blank(vm, "java/lang/reflect/Parameter");
    if (const std::size_t name = in.u2()) vm.set(parameter, "name", interned(vm, file->text(name)));
    vm.set(parameter, "modifiers", in.u2());
    vm.set(parameter, "executable", call.ref(0));
    vm.set(parameter, "index", index);
  }
  call.give(array_with(vm, "java/lang/reflect/Parameter", parameters));
}

// Indices of constants, of which the last two may be zero.
struct Nesting {
  std::uint16_t inner, outer, name;
};

std::vector<Nesting> nestings_of(const Class& type) {
  ByteReader in(attribute_of(type, "InnerClasses"));
  std::vector<Nesting> nestings(in.rest().empty() ? 0 : in.u2());
  for (Nesting& nesting : nestings) {
    nesting = {in.u2(), in.u2(), in.u2()};
    in.u2();
  }
  return nestings;
}

void own_nesting(Call& call) {
  const Class& type = call.type(0);
  const ClassFile* file = file_of(type);
  for (const Nesting& nesting : nestings_of(type)) {
    if (file->class_name(nesting.inner) != type.name) continue;
    if (call.method.name == "getDeclaringClass0") {
      call.give(mirror_at(call.vm, *file, nesting.outer));
    } else if (nesting.name != 0) {
      call.give(interned(call.vm, file->text(nesting.name)));
    }
  }
}

void declared_classes(Call& call) {
  const Class& type = call.type(0);
  const ClassFile* file = file_of(type);
  std::vector<Ref> found;
  for (const Nesting& nesting : nestings_of(type)) {
    if (nesting.outer != 0 && file->class_name(nesting.outer) == type.name) {
      found.push_back(mirror_at(call.vm, *file, nesting.inner));
    }
  }
  call.give(array_with(call.vm, mirror_class, found));
}

void enclosing_method(Call& call) {
  const ClassFile* file = file_of(call.type(0));
  ByteReader in(attribute_of(call.type(0), "EnclosingMethod"));
  if (in.rest().empty()) return;
  std::vector<Ref> parts{mirror_at(call.vm, *file, in.u2()), 0, 0};
  if (const std::size_t index = in.u2()) {
    const Constant& method = file->constant(index, Tag::name_and_type);
    parts[1] = interned(call.vm, file->text(method.first));
    parts[2] = interned(call.vm, file->text(method.second));
  }
  call.give(array_with(call.vm, "java/lang/Object", parts));
}

std::string_view nest_of(const Class& type) {
  const std::string_view host = attribute_of(type, "NestHost");
  return host.empty() ? type.name : file_of(type)->class_name(ByteReader(host).u2());
}

void add_class_structure(Natives& natives) {
  natives.add(mirror_class, "getDeclaredFields0", declared_fields);
  natives.add(mirror_class, {"getDeclaredMethods0", "getDeclaredConstructors0"}, declared_methods);
  natives.add(mirror_class, "getRecordComponents0", record_components);
  natives.add(mirror_class, {"getDeclaringClass0", "getSimpleBinaryName0"}, own_nesting);
  natives.add(mirror_class, "getDeclaredClasses0", declared_classes);
  natives.add(mirror_class, "getEnclosingMethod0", enclosing_method);
  natives.add(mirror_class, "isRecord0", [](Call& call) { call.give(!attribute_of(call.type(0), "Record").empty()); });
  natives.add(mirror_class, "getInterfaces0", [](Call& call) {
    std::vector<Ref> mirrors;
    for (const Class* each : call.type(0).interfaces) mirrors.push_back(call.vm.runtime.mirror(*each));
    call.give(array_with(call.vm, mirror_class, mirrors));
  });
  natives.add(mirror_class, "getPermittedSubclasses0", [](Call& call) {
    const std::string_view list = attribute_of(call.type(0), "PermittedSubclasses");
    if (!list.empty()) call.give(listed_classes(call.vm, *file_of(call.type(0)), list));
  });
  natives.add(mirror_class, "getNestHost0", [](Call& call) {
    call.give(call.type(0).file ? call.vm.runtime.mirror(call.vm.runtime.load(nest_of(call.type(0)))) : call.ref(0));
  });
  natives.add(mirror_class, "getGenericSignature0", [](Call& call) {
    const ClassFile* file = file_of(call.type(0));
    if (file != nullptr) call.give(interned(call.vm, file->text_attribute(file->attributes, "Signature")));
  });
  natives.add(mirror_class, "getRawAnnotations", [](Call& call) {
    const ClassFile* file = file_of(call.type(0));
    if (file != nullptr) call.give(attribute_bytes(call.vm, *file, file->attributes, "RuntimeVisibleAnnotations"));
  });
  natives.add(mirror_class, "getClassAccessFlagsRaw0", [](Call& call) { call.give(call.type(0).access); });
  natives.add("java/io/ObjectStreamClass", "hasStaticInitializer",
              [](Call& call) { call.give(call.type(0).own_method("<clinit>", "()V") != nullptr); });
  natives.add("java/lang/reflect/Executable", "getParameters0", method_parameters);
  natives.add("jdk/internal/reflect/Reflection", "areNestMates",
              [](Call& call) { call.give(nest_of(call.type(0)) == nest_of(call.type(1))); });
  natives.add("jdk/internal/reflect/Reflection", "getClassAccessFlags",
              [](Call& call) { call.give(call.type(0).access); });
}

// The values of annotations are constants of their class.
void add_constant_pool(Natives& natives) {
  constexpr std::string_view pool = "jdk/internal/reflect/ConstantPool";
  natives.add(mirror_class, "getConstantPool", [pool](Call& call) {
    call.give(blank(call.vm, pool));
    call.vm.set(call.result, "constantPoolOop", call.ref(0));
  });
  natives.add(pool, {"getUTF8At0", "getIntAt0", "getLongAt0", "getFloatAt0", "getDoubleAt0"}, [](Call& call) {
    const ClassFile* file = file_of(call.type(1));
    if (file == nullptr) call.vm.throw_new("java/lang/IllegalArgumentException");
    const auto index = static_cast<std::uint16_t>(call.int32(2));
    if (call.method.result == 'L') {
      call.give(call.vm.runtime.intern(utf16_of(file->text(index))));
    } else {
      const std::uint64_t bits = file->constant(index).bits();
      call.result = slots_of(call.method.result) == 2 ? bits : static_cast<std::uint32_t>(bits);
    }
  });
}

void add_field_places(Natives& natives) {
  const auto field_behind = [](Call& call) -> const Field& {
    const Class& owner = call.vm.mirrored(call.vm.get(call.ref(1), "clazz"));
    return owner.fields.at(call.vm.get(call.ref(1), "slot"));
  };
  natives.add("jdk/internal/misc/Unsafe", {"objectFieldOffset0", "staticFieldOffset0"},
              [=](Call& call) { call.give(std::int64_t{16} + field_behind(call).offset); });
  natives.add("jdk/internal/misc/Unsafe", "staticFieldBase0",
              [=](Call& call) { call.give(field_behind(call).owner->statics); });
}

void fill_stack_trace(Call& call) {
  Machine& vm = call.vm;
  // JDK 17 passes the throwable, and later ones its backtrace.
  const Ref frames = vm.class_of(call.ref(1)).element != 0 ? call.ref(1) : vm.get(call.ref(1), "backtrace");
  for (std::int32_t index = 0; index < static_cast<std::int32_t>(vm.object(call.ref(0)).length); ++index) {
    const Ref element = vm.element(call.ref(0), index);
    const Code* code = vm.runtime.code_with_id(vm.element(frames, 2 * index));
    if (code == nullptr) continue;
    const Class& owner = *code->method->owner;
    const Slot line = vm.element(frames, 2 * index + 1);
    vm.set(element, "declaringClass", interned(vm, dotted(owner.name)));
    vm.set(element, "methodName", interned(vm, code->method->name));
    vm.set(element, "lineNumber", line != 0 ? line : slot_of(-1));
    if (owner.is_jdk()) vm.set(element, "moduleName", interned(vm, "java.base"));
    if (const ClassFile* file = file_of(owner)) {
      vm.set(element, "fileName", interned(vm, file->source_file));
    }
  }
}

}  // namespace

Ref array_with(Machine& vm, std::string_view component, std::span<const Ref> elements) {
  const Ref array = vm.new_array(vm.runtime.array_of(vm.runtime.load(component)), std::ssize(elements));
  for (std::int32_t index = 0; index < std::ssize(elements); ++index) vm.set_element(array, index, elements[index]);
  return array;
}

Ref bytes_with(Machine& vm, std::string_view bytes) {
  const Ref array = vm.new_array(*vm.runtime.known.bytes, std::ssize(bytes));
  std::ranges::copy(bytes, vm.heap.writable(array).data());
  return array;
}

const Method& method_behind(Machine& vm, Ref executable) {
  return vm.mirrored(vm.get(executable, "clazz")).methods.at(vm.get(executable, "slot"));
}

void add_reflection(Natives& natives) {
  add_class_structure(natives);
  add_constant_pool(natives);
  add_field_places(natives);
  add_invocation(natives);
  add_platform(natives);
  natives.add("java/lang/StackTraceElement", "initStackTraceElements", fill_stack_trace);
  natives.ignore("java/lang/StackTraceElement", {"computeFormat"});
  natives.ignore("java/io/ObjectStreamClass", {"initNative"});
  natives.ignore("jdk/internal/misc/VM", {"latestUserDefinedLoader"});
  natives.ignore(mirror_class, {"getSigners", "getProtectionDomain0"});
  natives.silence(mirror_class, {"annotationData", "getGenericInfo", "getPackageName", "enumConstantDirectory"});
  natives.silence("java/lang/reflect/AccessibleObject", {"verifyAccess"});
  natives.silence("java/lang/reflect/Field",
                  {"acquireFieldAccessor", "acquireOverrideFieldAccessor", "declaredAnnotations", "getGenericType"});
  natives.silence("java/lang/reflect/Executable", {"declaredAnnotations", "privateGetParameters", "getParameters"});
  natives.silence("sun/reflect/annotation/AnnotationType", {"getInstance"});
}

}  // namespace hanrei::java

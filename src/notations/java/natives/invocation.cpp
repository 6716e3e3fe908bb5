#include <fmt/format.h>

#include <set>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/natives/reflecting.hpp"

// Calls by reflection, and proxies. Both become small methods of their own, so that what they call is ordinary code.
namespace hanrei::java {
namespace {

constexpr std::string_view any_object = "Ljava/lang/Object;";

// Takes the receiver and an array of the arguments, each of which has exactly its parameter's type.
Method reflective_call(Runtime& runtime, const Method& method, bool is_constructor) {
  Assembler code(runtime, *runtime.known.object, "", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;");
  if (is_constructor) {
    code.emit(Op::create, *method.owner).emit(Op::dup);
  } else if (!method.is(flag::is_static)) {
    code.load('L', 0);
  }
  std::int32_t index = 0;
  for (const std::string_view type : parameters_of(method.descriptor)) {
    code.load('L', 1).emit(Op::sipush, index++).emit(Op::aaload).convert(any_object, type);
  }
  code.call(method).convert(result_of(method.descriptor), any_object);
  if (method.result == 'V' && !is_constructor) code.emit(Op::aconst_null);
  return code.leave().finish();
}

Method proxy_method(Runtime& runtime, const Class& proxy, const Method& method) {
  Assembler code(runtime, proxy, method.name, method.descriptor, false);
  const std::vector<std::string_view> parameters = parameters_of(method.descriptor);
  code.load('L', 0).constant(runtime.mirror(*method.owner));
  code.emit(Op::sipush, static_cast<std::int32_t>(&method - method.owner->methods.data()));
  code.emit(Op::sipush, std::ssize(parameters)).emit(Op::anewarray, runtime.array_of(*runtime.known.object));
  std::int32_t index = 0;
  unsigned slot = 1;
  for (const std::string_view type : parameters) {
    code.emit(Op::dup).emit(Op::sipush, index++).load(kind_of(type), slot).convert(type, any_object).emit(Op::aastore);
    slot += slots_of(kind_of(type));
  }
  code.call("java/lang/reflect/Invoker", "dispatch",
            "(Ljava/lang/reflect/Proxy;Ljava/lang/Class;I[Ljava/lang/Object;)Ljava/lang/Object;");
  return code.convert(any_object, result_of(method.descriptor)).leave().finish();
}

void write_proxy_methods(Runtime& runtime, Class& proxy, std::span<const Class* const> interfaces) {
  std::vector<const Class*> owners{runtime.known.object};
  for (const Class* each : interfaces) {
    owners.push_back(each);
    owners.insert(owners.end(), each->all_interfaces.begin(), each->all_interfaces.end());
  }
  std::set<std::pair<std::string_view, std::string_view>> written;
  for (const Class* owner : owners) {
    for (const Method& method : owner->methods) {
      if (!method.is(flag::is_public) || method.is(flag::is_static | flag::is_final) || method.name == "<init>")
        continue;
      if (written.emplace(method.name, method.descriptor).second)
        proxy.methods.push_back(proxy_method(runtime, proxy, method));
    }
  }
}

void new_proxy(Call& call) {
  Runtime& runtime = call.vm.runtime;
  std::vector<const Class*> interfaces(call.vm.object(call.ref(0)).length);
  std::string names;
  for (std::int32_t index = 0; index < std::ssize(interfaces); ++index) {
    interfaces[index] = &call.vm.mirrored(call.vm.element(call.ref(0), index));
    names += interfaces[index]->name + ";";
  }
  const Class& base = runtime.load("java/lang/reflect/Proxy");
  const Method& factory = runtime.remembered(&base, names, [&] {
    const std::string name =
        fmt::format("jdk/proxy/$Proxy{}", static_cast<std::uint32_t>(std::hash<std::string>()(names)));
    const Class& proxy = runtime.define(name, base, interfaces, {}, Origin::jdk,
                                        [&](Class& type) { write_proxy_methods(runtime, type, interfaces); });
    return Assembler(runtime, proxy, "", "()Ljava/lang/Object;").emit(Op::create, proxy).leave().finish();
  });
  call.continue_as(factory, {});
}

}  // namespace

void add_invocation(Natives& natives) {
  constexpr std::string_view invoker = "java/lang/reflect/Invoker";
  natives.add(invoker, "call", [](Call& call) {
    Runtime& runtime = call.vm.runtime;
    const Method& method = method_behind(call.vm, call.ref(0));
    const bool constructs = method.name == "<init>" && call.ref(1) == 0;
    const std::array<Slot, 2> arguments{call.ref(1), call.ref(2)};
    call.continue_as(runtime.remembered(&method, constructs ? "constructing" : "reflective",
                                        [&] { return reflective_call(runtime, method, constructs); }),
                     arguments);
  });
  natives.add(invoker, "newProxy", new_proxy);
}

}  // namespace hanrei::java

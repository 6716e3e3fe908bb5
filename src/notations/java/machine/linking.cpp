#include <fmt/format.h>

#include <algorithm>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/machine/native.hpp"

namespace hanrei::java {
namespace {

[[noreturn]] void miss(std::string_view what, const MemberName& name) {
  throw Unsupported{fmt::format("the {} {}.{} is missing: its class does not fit the code that uses it", what,
                                dotted(name.owner), name.name)};
}

}  // namespace

const Method& Runtime::method(std::string_view owner, std::string_view name, std::string_view descriptor) {
  const Method* found = load(owner).find_method(name, descriptor);
  if (found == nullptr) miss("method", {owner, name});
  return *found;
}

Method Runtime::declare(const Class& owner, std::string_view name, std::string_view descriptor, std::uint16_t access) {
  const std::scoped_lock lock(mutex_);
  const unsigned slots = parameter_slots(descriptor) + ((access & flag::is_static) != 0 ? 0 : 1);
  return {&owner, texts_.emplace_back(name),         texts_.emplace_back(descriptor), nullptr,
          access, static_cast<std::uint16_t>(slots), kind_of(result_of(descriptor))};
}

const Method& Runtime::keep(Method method) {
  const std::scoped_lock lock(mutex_);
  return methods_.emplace_back(std::move(method));
}

const Method& Runtime::remembered(const void* key, std::string_view variant, const std::function<Method()>& make) {
  const std::scoped_lock lock(mutex_);
  const Method*& found = remembered_[{key, std::string(variant)}];
  if (found == nullptr) found = &keep(make());
  return *found;
}

const Method& Runtime::stub_for(const Method& method) {
  return remembered(&method, "", [&] {
    std::string descriptor(method.descriptor);
    if (!method.is(flag::is_static)) descriptor.insert(1, "Ljava/lang/Object;");
    return Assembler(*this, *known.object, method.name, descriptor).load_arguments().call(method).leave().finish();
  });
}

const Code& Runtime::code_of(const Method& method) {
  if (const Code* code = method.code.get()) return *code;
  const std::scoped_lock lock(mutex_);
  if (const Code* code = method.code.get()) return *code;
  Restraint::ask_for(&method);
  try {
    Code& code = codes_.emplace_back(translate(method));
    code.id = codes_.size();
    code.inherits = method.owner->is_jdk() ? Frame::quiet : 0;
    if (!method.owner->is_jdk()) liveness_of(code);
    method.code.set(&code);
    if (!method.native && !method.is(flag::is_synchronized)) method.plain_code.set(&code);
    return code;
  } catch (const DamagedClass& damage) {
    reject(*method.owner, fmt::format("{} (in {})", damage.what(), method.name));
  }
}

const Code* Runtime::code_with_id(std::size_t id) {
  const std::scoped_lock lock(mutex_);
  return id > 0 && id <= codes_.size() ? &codes_[id - 1] : nullptr;
}

const Liveness& Runtime::liveness_of(const Code& code) {
  if (const Liveness* found = code.liveness.get()) return *found;
  const std::scoped_lock lock(mutex_);
  if (code.liveness.get() == nullptr) code.liveness.set(&livenesses_.emplace_back(analyse(code)));
  return *code.liveness.get();
}

const Ref* Runtime::constant_link(Ref object) {
  const std::scoped_lock lock(mutex_);
  return &constants_.emplace_back(object);
}

const void* Runtime::link(const Code& code, const Operation& operation) {
  const std::scoped_lock lock(mutex_);
  const Class& from = *code.method->owner;
  try {
    if (operation.link.get() == nullptr && from.file) operation.link.set(resolve(from, *from.file, operation));
  } catch (const DamagedClass& damage) {
    reject(from, damage.what());
  }
  return operation.link.get();
}

const Method& Runtime::resolve_method(const MemberName& name, bool is_static) {
  const Class& owner = load(name.owner);
  const Method* found = owner.find_method(name.name, name.descriptor);
  if (found == nullptr && name.owner == "java/lang/invoke/VarHandle") {
    found = &remembered(&owner, fmt::format("{}{}", name.name, name.descriptor), [&] {
      Method access = declare(owner, name.name, name.descriptor, flag::is_public | flag::is_final | flag::is_native);
      access.native = natives_.variable_access(access.name, access.descriptor);
      return access;
    });
  }
  if (found == nullptr && name.owner == "java/lang/invoke/MethodHandle")
    throw Unsupported{"method handles are not supported"};
  if (found == nullptr || found->is(flag::is_static) != is_static) miss("method", name);
  return *found;
}

const void* Runtime::resolve(const Class& from, const ClassFile& file, const Operation& operation) {
  const std::size_t index = operation.operand;
  switch (const Op op = operation.op) {
    case Op::ldc: {
      const Constant& constant = file.constant(index);
      if (constant.tag == Tag::string) return constant_link(intern(utf16_of(file.text(constant.first))));
      if (constant.tag == Tag::type) return constant_link(mirror(load(file.class_name(index))));
      throw Unsupported{"method handles and dynamic constants are not supported"};
    }
    case Op::getstatic:
    case Op::putstatic:
    case Op::getfield:
    case Op::putfield: {
      const MemberName name = file.member_name(index);
      const Field* field = load(name.owner).find_field(name.name, name.descriptor);
      if (field == nullptr || field->is(flag::is_static) != (op <= Op::putstatic)) miss("field", name);
      return field;
    }
    case Op::invokevirtual:
    case Op::invokespecial:
    case Op::invokestatic: return &resolve_method(file.member_name(index), op == Op::invokestatic);
    case Op::invokedynamic: return &keep(link_call_site(*this, from, file, index));
    case Op::newarray:
      if (index < 4 || index > 11) throw DamagedClass("an array has no known type");
      return &array_of(type_of(std::string_view("ZCFDBSIJ").substr(index - 4, 1)));
    case Op::anewarray: return &array_of(load(file.class_name(index)));
    default: break;
  }
  const Class& type = load(file.class_name(index));
  if (operation.op == Op::create && type.is(flag::is_abstract | flag::is_interface))
    throw DamagedClass("it makes an instance of an abstract class");
  if (operation.op == Op::multianewarray && type.name.find_first_not_of('[') < operation.b)
    throw DamagedClass("an array has more lengths than dimensions");
  return &type;
}

Place Runtime::place_of(const Code* code, int line) const {
  if (code == nullptr) return {};
  const Class& type = *code->method->owner;
  if (!type.file) return {};
  std::string_view name;
  try {
    name = type.file->source_file;
  } catch (const DamagedClass& damage) {
    reject(type, damage.what());
  }
  if (const SourceFile* source = program->find_source(type.name, name)) return {source->path, line};
  return {name.empty() ? type.name + ".class" : std::string(name), line};
}

}  // namespace hanrei::java

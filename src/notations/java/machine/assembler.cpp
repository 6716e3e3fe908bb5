#include "notations/java/machine/assembler.hpp"

#include <fmt/format.h>

#include <array>

#include "notations/java/machine/runtime.hpp"

namespace hanrei::java {
namespace {

constexpr std::string_view boxed_kinds = "ZBCSIJFD";

// The distance of an instruction for this kind from its fellow for int.
unsigned variant_for(char kind) {
  const std::size_t position = std::string_view("IJFDLV").find(kind);
  return position == std::string_view::npos ? 0 : position;
}

char unboxed(std::string_view type) {
  for (const char kind : boxed_kinds) {
    if (type.substr(1, type.size() - 2) == box_of(kind)) return kind;
  }
  return 0;
}

}  // namespace

std::string_view box_of(char kind) {
  constexpr std::array<std::string_view, 8> boxes{"java/lang/Boolean", "java/lang/Byte",    "java/lang/Character",
                                                  "java/lang/Short",   "java/lang/Integer", "java/lang/Long",
                                                  "java/lang/Float",   "java/lang/Double"};
  return boxes.at(boxed_kinds.find(kind));
}

Assembler::Assembler(Runtime& runtime, const Class& owner, std::string_view name, std::string_view descriptor,
                     bool is_static)
    : runtime_(runtime),
      method_(runtime.declare(owner, name, descriptor, flag::is_public | (is_static ? flag::is_static : 0))) {
  assembly_.locals = method_.argument_slots;
}

Assembler& Assembler::emit(Op op, std::int32_t operand) {
  assembly_.instructions.push_back({op, static_cast<std::uint16_t>(here()), operand});
  return *this;
}

Assembler& Assembler::link(Op op, const void* target) {
  assembly_.links.push_back(target);
  return emit(op, static_cast<std::int32_t>(assembly_.links.size() - 1));
}

Assembler& Assembler::call(const Method& method) {
  if (method.is(flag::is_static)) return emit(Op::invokestatic, method);
  return emit(method.name == "<init>" ? Op::invokespecial : Op::invokevirtual, method);
}

Assembler& Assembler::call(std::string_view owner, std::string_view name, std::string_view descriptor) {
  return call(runtime_.method(owner, name, descriptor));
}

Assembler& Assembler::call(std::string_view descriptor, Native native) {
  Method method = runtime_.declare(*runtime_.known.object, "", descriptor, flag::is_static | flag::is_native);
  method.native = std::move(native);
  return call(runtime_.keep(std::move(method)));
}

Assembler& Assembler::constant(Ref object) { return link(Op::ldc, runtime_.constant_link(object)); }

Assembler& Assembler::load(char kind, unsigned slot) {
  return emit(Op::iload + variant_for(kind), static_cast<std::int32_t>(slot));
}

Assembler& Assembler::load_arguments() {
  unsigned slot = 0;
  if (!method_.is(flag::is_static)) load('L', slot++);
  for (const std::string_view type : parameters_of(method_.descriptor)) {
    load(kind_of(type), slot);
    slot += slots_of(kind_of(type));
  }
  return *this;
}

Assembler& Assembler::convert(std::string_view from, std::string_view to) {
  const char source = kind_of(from);
  const char target = kind_of(to);
  if (from == to || source == 'V') return *this;
  if (target == 'V') return emit(slots_of(source) == 2 ? Op::pop2 : Op::pop);
  if (source == 'L' && target == 'L')
    return to == "Ljava/lang/Object;" ? *this : emit(Op::checkcast, runtime_.type_of(to));
  if (source == 'L') {
    const char inside = unboxed(from) != 0 ? unboxed(from) : target;
    const bool is_number = unboxed(from) == 0 && target != 'Z' && target != 'C';
    const std::string_view box = is_number ? "java/lang/Number" : box_of(inside);
    emit(Op::checkcast, runtime_.load(box));
    return call(box, source_name({&inside, 1}) + "Value", fmt::format("(){}", inside)).convert({&inside, 1}, to);
  }
  if (target == 'L') {
    const char inside = unboxed(to) != 0 ? unboxed(to) : source;
    return convert(from, {&inside, 1}).call(box_of(inside), "valueOf", fmt::format("({})L{};", inside, box_of(inside)));
  }
  const unsigned first = variant_for(source);
  const unsigned second = variant_for(target);
  return first == second ? *this : emit(Op::i2l + (3 * first + second - (second > first ? 1 : 0)));
}

Assembler& Assembler::leave() { return emit(Op::ireturn + variant_for(method_.result)); }

Assembler::Label Assembler::jump(Op op) {
  emit(op);
  return here() - 1;
}

Assembler& Assembler::land(Label jump) {
  assembly_.instructions[jump].operand = static_cast<std::int32_t>(here());
  return *this;
}

Assembler& Assembler::catch_since(Label begin) {
  const auto end = static_cast<std::uint16_t>(here());
  assembly_.handlers.push_back({static_cast<std::uint16_t>(begin), end, end, 0});
  return *this;
}

Method Assembler::finish() {
  method_.assembly = std::make_shared<const Assembly>(std::move(assembly_));
  return std::move(method_);
}

}  // namespace hanrei::java

// Unsafe and VarHandle. Each access is one action, whatever ordering it asks for.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::string_view unsafe_class = "jdk/internal/misc/Unsafe";
constexpr std::int64_t data_offset = 16;  // what Unsafe adds to an offset in Object::data()

enum class Update : std::uint8_t { get, set, swap, add, bit_or, bit_and, bit_xor, compare_and_set, compare_and_swap };

struct AccessMode {
  Update update = Update::get;
  bool is_plain = false;

  [[nodiscard]] unsigned operands() const {
    return update == Update::get ? 0 : update >= Update::compare_and_set ? 2 : 1;
  }
};

struct Location {
  Ref object;
  const Field* field;
  std::uint32_t offset;
  char kind;  // as it is accessed
};

unsigned width_of(char kind) {
  return kind == 'Z' || kind == 'B' ? 1 : kind == 'C' || kind == 'S' ? 2 : 4 * slots_of(kind);
}

Slot narrowed(Slot value, char kind) {
  if (kind == 'B') return slot_of(static_cast<std::int8_t>(value));
  if (kind == 'S') return slot_of(static_cast<std::int16_t>(value));
  return slots_of(kind) == 2 ? value : value & ((Slot{1} << 8 * width_of(kind)) - 1);
}

AccessMode mode_named(std::string_view name) {
  const bool is_plain = !contains_any(name, {"Volatile", "Acquire", "Release", "Opaque"});
  if (contains(name, "AndExchange")) return {Update::compare_and_swap};
  if (contains(name, "ompareAndSet")) return {Update::compare_and_set};
  if (contains(name, "AndSet")) return {Update::swap};
  if (contains(name, "AndAdd")) return {Update::add};
  if (contains(name, "Bitwise"))
    return {contains(name, "Xor") ? Update::bit_xor : contains(name, "Or") ? Update::bit_or : Update::bit_and};
  return {name.starts_with("get") ? Update::get : Update::set, is_plain};
}

Slot combined(Update update, char kind, Slot old, Slot operand) {
  switch (update) {
    case Update::bit_or: return old | operand;
    case Update::bit_and: return old & operand;
    case Update::bit_xor: return old ^ operand;
    case Update::add: break;
    default: return operand;
  }
  if (kind == 'D') return slot_of(std::bit_cast<double>(old) + std::bit_cast<double>(operand));
  if (kind == 'F') return slot_of(std::bit_cast<float>(Ref(old)) + std::bit_cast<float>(Ref(operand)));
  return old + operand;
}

// Nothing if the thread stops.
std::optional<Slot> perform(Machine& vm, const Location& at, AccessMode mode, std::array<Slot, 2> operands) {
  const auto& [object, field, offset, kind] = at;
  const unsigned width = width_of(kind);
  // The JDK's plain accesses race on purpose, but not those that it makes for reflection.
  const std::uint16_t plain = field->owner->is_jdk() ? Access::tolerant : 0;
  const std::uint16_t how =
      (mode.update == Update::get ? Access::read : Access::write) | (mode.is_plain ? plain : Access::synchronising);
  if (!vm.access(object, *field, offset, offset + width, how)) return std::nullopt;
  const Slot old = vm.object(object).load(offset, kind, width);
  const bool compares = mode.update >= Update::compare_and_set;
  const bool writes = compares ? old == narrowed(operands[0], kind) : mode.update != Update::get;
  if (writes) {
    const Slot value = narrowed(combined(mode.update, kind, old, operands.at(compares ? 1 : 0)), kind);
    if (field->owner->element != 0) {
      vm.write(object, *field, offset, width, value);
    } else {
      vm.write(object, *field, offset, field->size(), narrowed(value, field->kind));
    }
  }
  return mode.update == Update::compare_and_set ? Slot{writes} : old;
}

Location unsafe_location(Machine& vm, Ref ref, std::int64_t address, char kind, std::int64_t size) {
  if (ref == 0) throw Unsupported{"memory outside the heap is not supported"};
  const Object& object = vm.object(ref);
  const Class& type = *object.type;
  const bool is_inside = address >= data_offset && size >= 0 && address - data_offset <= object.size - size;
  const std::uint32_t offset = is_inside ? address - data_offset : 0;
  const auto found = std::ranges::find(type.layout, offset, &Field::offset);
  const Field* field = type.element != 0 ? &type.fields.front() : found != type.layout.end() ? *found : nullptr;
  if (!is_inside || field == nullptr || (field->kind == 'L') != (kind == 'L') || (kind == 'L' && offset % 4 != 0) ||
      (type.element == 0 && size > field->size()) || (type.element == 'L' && offset / 4 >= object.length))
    throw Unsupported{"Unsafe is used on what is no field or element of that type"};
  return {ref, field, offset, kind};
}

Native unsafe_access(std::string_view name, char kind) {
  return [mode = mode_named(name), kind](Call& call) {
    if (!call.method.descriptor.starts_with("(Ljava/lang/Object;J")) {
      call.decline();
      return;
    }
    const Location at = unsafe_location(call.vm, call.ref(1), call.int64(2), kind, width_of(kind));
    call.result = perform(call.vm, at, mode, {call.arguments[4], call.arguments[4 + slots_of(kind)]}).value_or(0);
  };
}

void copy_memory(Call& call) {
  Machine& vm = call.vm;
  const bool fills = call.method.name == "setMemory0";
  const std::size_t target = fills ? 1 : 4;
  const std::int64_t size = call.int64(target + 3);
  const Location from = unsafe_location(vm, call.ref(1), call.int64(2), 'B', size);
  const Location to = unsafe_location(vm, call.ref(target), call.int64(target + 1), 'B', size);
  if (!vm.access(from.object, *from.field, from.offset, from.offset + size, Access::read) ||
      !vm.access(to.object, *to.field, to.offset, to.offset + size, Access::write))
    return;
  char* bytes = vm.heap.writable(to.object).data() + to.offset;
  if (fills) {
    std::memset(bytes, call.int32(6), size);
  } else {
    std::memmove(bytes, vm.object(from.object).data() + from.offset, size);
  }
}

const Field& named_field(Call& call, std::size_t slot) {
  const Field* field = call.type(slot).find_field(call.text(slot + 1));
  if (field == nullptr) call.vm.throw_new("java/lang/NoSuchFieldException", call.text(slot + 1));
  return *field;
}

void set_unsafe_constants(Call& call) {
  const Class& type = *call.method.owner;
  call.vm.set(type.statics, *type.find_field("ADDRESS_SIZE0"), 8);
  call.vm.set(type.statics, *type.find_field("PAGE_SIZE"), 4096);
  call.vm.set(type.statics, *type.find_field("UNALIGNED_ACCESS"), 1);
}

void add_unsafe(Natives& natives) {
  constexpr std::array types{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference"};
  for (std::size_t i = 0; i < types.size(); ++i) {
    const char kind = std::string_view("ZBCSIJFDL")[i];
    for (const std::string_view form :
         {"get{}", "put{}", "get{}Volatile", "put{}Volatile", "compareAndSet{}", "compareAndExchange{}", "getAndSet{}",
          "getAndAdd{}", "getAndBitwiseOr{}", "getAndBitwiseAnd{}", "getAndBitwiseXor{}"}) {
      const std::string name = fmt::format(fmt::runtime(form), types.at(i));
      natives.add(unsafe_class, name, unsafe_access(name, kind));
    }
  }
  natives.add(unsafe_class, {"copyMemory0", "setMemory0"}, copy_memory);
  natives.ignore(unsafe_class, {"loadFence", "storeFence", "fullFence"});
  natives.give(unsafe_class, {"arrayBaseOffset0"}, data_offset);
  natives.add(unsafe_class, "arrayIndexScale0", [](Call& call) { call.give(call.type(1).element_size); });
  natives.add(unsafe_class, "objectFieldOffset1",
              [](Call& call) { call.give(data_offset + named_field(call, 1).offset); });
  natives.add(unsafe_class, "ensureClassInitialized0", [](Call& call) { call.vm.initialise(call.type(1)); });
  natives.give(unsafe_class, {"shouldBeInitialized0"}, 1);
  natives.add(unsafe_class, "allocateInstance", [](Call& call) {
    const Class& type = call.type(1);
    if (type.is(flag::is_abstract | flag::is_interface))
      call.vm.throw_new("java/lang/InstantiationException", dotted(type.name));
    if (call.vm.initialise(type)) call.give(call.vm.allocate(type));
  });
  natives.add(unsafe_class, "throwException", [](Call& call) {
    call.vm.object(call.ref(1));
    throw Thrown{call.ref(1)};
  });
  natives.add("jdk/internal/misc/UnsafeConstants", "<clinit>", set_unsafe_constants);
  natives.give("java/util/concurrent/atomic/AtomicLong", {"VMSupportsCS8"}, 1);
}

// A handle's fields are a class, the position of a field in it, and for a view of bytes its kind and order.
enum HandleField : std::uint8_t { handle_owner, handle_position, handle_view, handle_is_big_endian };

const Class& handle_class(Runtime& runtime) {
  return *runtime
              .remembered(&runtime, "handle",
                          [&] {
                            constexpr std::array<std::string_view, 4> fields{"Ljava/lang/Class;", "I", "I", "I"};
                            const Class& super = runtime.load("java/lang/invoke/VarHandle");
                            return runtime.declare(
                                runtime.define(super.name + "$Direct", super, {}, fields, Origin::jdk), "", "()V", 0);
                          })
              .owner;
}

void make_handle(Call& call, const Field& field, char view = 0, bool is_big_endian = false) {
  Machine& vm = call.vm;
  const Class& type = handle_class(vm.runtime);
  const Ref handle = vm.allocate(type);
  vm.set(handle, type.fields[handle_owner], vm.runtime.mirror(*field.owner));
  vm.set(handle, type.fields[handle_position], &field - field.owner->fields.data());
  vm.set(handle, type.fields[handle_view], slot_of(view));
  vm.set(handle, type.fields[handle_is_big_endian], slot_of(is_big_endian));
  call.give(handle);
}

const Field& elements_of(Call& call, const Class& type) {
  if (type.element == 0) call.vm.throw_new("java/lang/IllegalArgumentException", "not an array class");
  return type.fields.front();
}

Slot converted(Machine& vm, Slot value, char from, char to) {
  if (from == to || to == 'V') return value;
  if (to == 'L') {
    const std::array arguments{value, Slot{0}};
    return vm.call(vm.runtime.method(box_of(from), "valueOf", fmt::format("({})L{};", from, box_of(from))), arguments);
  }
  if (from == 'L') {
    const Field& inside = vm.field_of(value, "value");
    if (inside.kind == 'L') vm.throw_new("java/lang/ClassCastException");
    return converted(vm, vm.get(value, inside), inside.kind, to);
  }
  const std::int64_t whole = from == 'J' ? static_cast<std::int64_t>(value) : static_cast<std::int32_t>(value);
  if (to == 'D') return slot_of(from == 'F' ? std::bit_cast<float>(Ref(value)) : static_cast<double>(whole));
  return to == 'F' ? slot_of(static_cast<float>(whole)) : narrowed(whole, to);
}

void access_variable(Call& call, AccessMode mode, std::string_view kinds) {
  Machine& vm = call.vm;
  const Class& type = vm.class_of(call.ref(0));
  if (!type.is_hidden || type.fields.size() != 4) throw Unsupported{"this kind of VarHandle is not supported"};
  const auto part = [&](HandleField which) { return vm.get(call.ref(0), type.fields[which]); };
  const Class& owner = vm.mirrored(part(handle_owner));
  const Field& field = owner.fields.at(part(handle_position));
  const std::string_view coordinates = owner.element != 0 ? "LI" : field.is(flag::is_static) ? "" : "L";
  if (kinds.size() != coordinates.size() + mode.operands() || (!coordinates.empty() && kinds[0] != 'L'))
    vm.throw_new("java/lang/invoke/WrongMethodTypeException");
  if (coordinates.empty() && !vm.initialise(owner)) return;
  const char view = static_cast<char>(part(handle_view));
  Location at{coordinates.empty() ? owner.statics : call.ref(1), &field, field.offset, view != 0 ? view : field.kind};
  const Object& object = vm.object(at.object);
  if (!object.type->is_a(*field.holder)) vm.throw_new("java/lang/ClassCastException");
  if (owner.element != 0) {
    const auto index = static_cast<std::int32_t>(converted(vm, call.arguments[2], kinds[1], 'I'));
    vm.check_index(object, index);
    if (view != 0) vm.check_index(object, index + static_cast<int>(width_of(view)) - 1);
    at.field = &object.type->fields.front();
    at.offset = owner.element_size * index;
  }
  const auto ordered = [&](Slot value) {
    return part(handle_is_big_endian) == 0 ? value
                                           : narrowed(__builtin_bswap64(value) >> (64 - 8 * width_of(view)), view);
  };
  std::array<Slot, 2> operands{};
  const Slot* argument = call.arguments + 1 + coordinates.size();
  for (unsigned i = 0; i < mode.operands(); ++i) {
    const char kind = kinds[coordinates.size() + i];
    operands.at(i) = ordered(converted(vm, *argument, kind, at.kind));
    argument += slots_of(kind);
  }
  if (const auto result = perform(vm, at, mode, operands)) {
    const bool is_flag = mode.update == Update::compare_and_set;
    call.result = converted(vm, is_flag ? *result : ordered(*result), is_flag ? 'Z' : at.kind, call.method.result);
  }
}

void add_handles(Natives& natives) {
  constexpr std::string_view handles = "java/lang/invoke/MethodHandles";
  constexpr std::string_view lookup = "java/lang/invoke/MethodHandles$Lookup";
  natives.variable_access = [](std::string_view name, std::string_view descriptor) -> Native {
    std::string kinds;
    for (const std::string_view type : parameters_of(descriptor)) kinds += kind_of(type);
    return [mode = mode_named(name), kinds](Call& call) { access_variable(call, mode, kinds); };
  };
  for (const std::string_view type : {handles, lookup}) {
    natives.add(type, "*", [](Call& call) { throw Unsupported{call.method.title() + " is not supported"}; });
    natives.ignore(type, {"<clinit>"});
  }
  natives.ignore("java/lang/invoke/VarHandle",
                 {"<clinit>", "fullFence", "acquireFence", "releaseFence", "loadLoadFence", "storeStoreFence"});
  natives.add(handles, {"lookup", "publicLookup", "privateLookupIn"},
              [=](Call& call) { call.give(call.vm.allocate(call.vm.runtime.load(lookup))); });
  natives.add(handles, "arrayElementVarHandle", [](Call& call) { make_handle(call, elements_of(call, call.type(0))); });
  natives.add(handles, "byteArrayViewVarHandle", [](Call& call) {
    const char kind = elements_of(call, call.type(0)).kind;
    if (kind == 'L') call.vm.throw_new("java/lang/UnsupportedOperationException");
    make_handle(call, call.vm.runtime.known.bytes->fields.front(), kind,
                call.vm.text_of(call.vm.get(call.ref(1), "name")) == "BIG_ENDIAN");
  });
  natives.add(lookup, {"findVarHandle", "findStaticVarHandle"},
              [](Call& call) { make_handle(call, named_field(call, 1)); });
  natives.add(lookup, "ensureInitialized", [](Call& call) {
    if (call.vm.initialise(call.type(1))) call.give(call.ref(1));
  });
}

}  // namespace

void add_memory(Natives& natives) {
  add_unsafe(natives);
  add_handles(natives);
}

}  // namespace hanrei::java

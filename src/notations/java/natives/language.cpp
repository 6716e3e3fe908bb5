// Objects, arrays, strings and throwables.
#include <fmt/format.h>

#include <ranges>

#include "notations/java/natives/natives.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t longest_backtrace = 1024;

void clone_object(Call& call) {
  Machine& vm = call.vm;
  const Ref original = call.ref(0);
  const Class& type = vm.class_of(original);
  if (!type.is_a(vm.runtime.load("java/lang/Cloneable")))
    vm.throw_new("java/lang/CloneNotSupportedException", dotted(type.name));
  const Object& source = vm.object(original);
  if (type.element != 0 && !vm.access(original, type.fields.front(), 0, source.size, Access::read)) return;
  for (const Field* field : type.layout) {
    if (!vm.access(original, *field, field->offset, field->offset + field->size(), Access::read)) return;
  }
  const Ref copy = vm.heap.allocate(type, source.size, source.length);
  std::memcpy(vm.heap.writable(copy).data(), source.data(), source.size);
  call.give(copy);
}

void check_copied_range(Machine& vm, const Object& array, std::int64_t first, std::int64_t count, const char* role) {
  if (first >= 0 && count >= 0 && first + count <= array.length) return;
  const std::string type = array.type->element == 'L' ? "object array" : array.type->component->name;
  vm.throw_new("java/lang/ArrayIndexOutOfBoundsException",
               count < 0 ? fmt::format("arraycopy: length {} is negative", count)
                         : fmt::format("arraycopy: {}{} index {} out of bounds for {}[{}]", first < 0 ? "" : "last ",
                                       role, first < 0 ? first : first + count, type, array.length));
}

void copy_array(Call& call) {
  Machine& vm = call.vm;
  const Ref from = call.ref(0);
  const Ref to = call.ref(2);
  const Class& source = vm.class_of(from);
  const Class& target = vm.class_of(to);
  if (source.element == 0 || (&source != &target && (source.element != 'L' || target.element != 'L')))
    vm.throw_new("java/lang/ArrayStoreException", "arraycopy: type mismatch");
  check_copied_range(vm, vm.object(from), call.int32(1), call.int32(4), "source");
  check_copied_range(vm, vm.object(to), call.int32(3), call.int32(4), "destination");
  const std::uint32_t read_at = source.element_size * call.ref(1);
  const std::uint32_t write_at = source.element_size * call.ref(3);
  const std::uint32_t size = source.element_size * call.ref(4);
  if (size == 0 || !vm.access(from, source.fields.front(), read_at, read_at + size, Access::read) ||
      !vm.access(to, target.fields.front(), write_at, write_at + size, Access::write))
    return;
  Object& into = vm.heap.writable(to);
  const Object& out_of = vm.object(from);
  std::uint32_t fitting = source.is_a(target) ? size : 0;
  for (; fitting < size; fitting += sizeof(Ref)) {
    const Ref element = out_of.get<Ref>(read_at + fitting);
    if (element != 0 && !vm.class_of(element).is_a(*target.component)) break;
  }
  std::memmove(into.data() + write_at, out_of.data() + read_at, fitting);
  for (std::uint32_t i = 0; source.element == 'L' && into.is_shared() && i < fitting; i += sizeof(Ref))
    vm.heap.share(into.get<Ref>(write_at + i));
  if (fitting < size) vm.throw_new("java/lang/ArrayStoreException", "arraycopy: element type mismatch");
}

// The JDK's own keeps the hash in the string, which would tell equal states apart.
void hash_string(Call& call) {
  Machine& vm = call.vm;
  const Object& bytes = vm.array(vm.get(call.ref(0), *vm.runtime.known.string_value), 'B');
  const bool is_wide = vm.get(call.ref(0), *vm.runtime.known.string_coder) != 0;
  std::uint32_t hash = 0;
  for (std::size_t i = 0; i < bytes.length; i += is_wide ? 2 : 1)
    hash = 31 * hash + (is_wide ? bytes.get<std::uint16_t>(i) : bytes.get<std::uint8_t>(i));
  call.give(hash);
}

void fill_in_backtrace(Call& call) {
  Machine& vm = call.vm;
  const Class& type = vm.class_of(call.ref(0));
  std::vector<std::uint32_t> words;
  for (const Frame& frame : vm.frames() | std::views::reverse) {
    const Method& method = *frame.code->method;
    const bool is_making_it =
        words.empty() && type.extends(*method.owner) && (method.name == "<init>" || method.name == "fillInStackTrace");
    if (method.member == nullptr || is_making_it) continue;
    words.insert(words.end(), {frame.code->id, frame.at->line});
    if (words.size() == 2 * longest_backtrace) break;
  }
  const Ref array = vm.new_array(vm.runtime.load("[I"), std::ssize(words));
  for (int i = 0; i < std::ssize(words); ++i) vm.set_element(array, i, words[i]);
  vm.set(call.ref(0), "backtrace", array);
  vm.set(call.ref(0), "depth", words.size() / 2);
  call.give(call.ref(0));
}

}  // namespace

std::vector<Site> sites_of(Machine& vm, Ref throwable, std::size_t most) {
  const Ref array = vm.get(throwable, "backtrace");
  std::vector<Site> sites;
  for (std::uint32_t i = 0; array != 0 && i + 1 < vm.object(array).length && sites.size() < most; i += 2) {
    const Code* code = vm.runtime.code_with_id(vm.element(array, i));
    if (code != nullptr && code->method->owner->origin == Origin::user)
      sites.push_back({code, static_cast<int>(vm.element(array, i + 1))});
  }
  return sites;
}

void add_language(Natives& natives) {
  const Native same_bits = [](Call& call) { call.result = call.arguments[0]; };
  const Native identity_hash = [](Call& call) { call.give(call.ref(0) == 0 ? 0 : call.vm.identity_hash(call.ref(0))); };
  natives.add("java/lang/Object", "getClass",
              [](Call& call) { call.give(call.vm.runtime.mirror(call.vm.class_of(call.ref(0)))); });
  natives.add("java/lang/Object", "hashCode", identity_hash);
  natives.add("java/lang/Object", "clone", clone_object);
  natives.add("java/lang/System", "identityHashCode", identity_hash);
  natives.add("java/lang/System", "arraycopy", copy_array);
  natives.add("java/lang/String", "hashCode", hash_string);
  natives.add("java/lang/String", "intern",
              [](Call& call) { call.give(call.vm.runtime.intern(call.vm.chars_of(call.ref(0)))); });
  natives.ignore("java/lang/StringUTF16", {"isBigEndian"});
  natives.add("java/lang/Float", {"floatToRawIntBits", "intBitsToFloat"}, same_bits);
  natives.add("java/lang/Double", {"doubleToRawLongBits", "longBitsToDouble"}, same_bits);
  natives.add("java/lang/Throwable", "fillInStackTrace(I)Ljava/lang/Throwable;", fill_in_backtrace);
  natives.ignore("java/lang/NullPointerException", {"getExtendedNPEMessage"});
  // Nothing that a reference refers to is ever collected.
  for (const char* type : {"java/lang/ref/Reference", "java/lang/ref/PhantomReference"}) {
    natives.add(type, "refersTo0", [](Call& call) { call.give(call.vm.get(call.ref(0), "referent") == call.ref(1)); });
  }
  natives.add("java/lang/ref/Reference", "clear0", [](Call& call) {
    const Field& referent = call.vm.field_of(call.ref(0), "referent");
    if (call.vm.access(call.ref(0), referent, referent.offset, referent.offset + sizeof(Ref), Access::write))
      call.vm.set(call.ref(0), referent, 0);
  });
}

}  // namespace hanrei::java

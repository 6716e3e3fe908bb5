#include <fmt/format.h>

#include <algorithm>

#include "notations/java/machine/machine.hpp"

namespace hanrei::java {

std::uint32_t identity_hash_from(std::uint32_t seed, std::uint32_t count) {
  std::uint64_t mixed = ((std::uint64_t{seed} << 32U | count) + 1) * 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U;
  return std::max<std::uint32_t>(1, mixed >> 33U);
}

std::string compact_string(std::u16string_view text) {
  if (std::ranges::all_of(text, [](char16_t unit) { return unit < 0x100; })) return {text.begin(), text.end()};
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

void Machine::reject_confusion() const {
  throw InputError(place(), "a class file is damaged: an object is used as one of another class", "compile it again");
}

const Object& Machine::instance(Ref ref, const Class& type) {
  const Object& found = object(ref);
  if (!found.type->extends(type)) reject_confusion();
  return found;
}

const Field& Machine::field_of(Ref ref, std::string_view name) {
  for (const Field* field : class_of(ref).layout) {
    if (field->name == name) return *field;
  }
  throw Unsupported{fmt::format("{} has no field '{}'", dotted(class_of(ref).name), name)};
}

Slot Machine::get(Ref ref, const Field& field) {
  return instance(ref, *field.holder).load(field.offset, field.kind, field.size());
}

void Machine::set(Ref ref, const Field& field, Slot value) {
  if (get(ref, field) == value) return;
  Object& target = heap.writable(ref);
  target.store(field.offset, field.size(), value);
  if (field.kind == 'L' && target.is_shared()) heap.share(value);
}

void Machine::write(Ref ref, const Field& field, std::uint32_t offset, unsigned width, Slot value) {
  if (is_detailed_ && !is_quiet()) observer->on_write(ref, field, offset, value);
  Object& target = heap.writable(ref);
  target.store(offset, width, value);
  if (field.kind == 'L' && target.is_shared()) heap.share(value);
}

const Object& Machine::array(Ref ref, char kind) {
  const Object& found = object(ref);
  if (found.type->element != kind) reject_confusion();
  return found;
}

void Machine::throw_out_of_bounds(const Object& elements, std::int32_t index) {
  throw_new("java/lang/ArrayIndexOutOfBoundsException",
            fmt::format("Index {} out of bounds for length {}", index, elements.length));
}

Slot Machine::element(Ref ref, std::int32_t index) {
  const Object& elements = object(ref);
  check_index(elements, index);
  const unsigned width = elements.type->element_size;
  return elements.load(std::size_t{width} * index, elements.type->element, width);
}

void Machine::set_element(Ref ref, std::int32_t index, Slot value) {
  check_index(object(ref), index);
  Object& elements = heap.writable(ref);
  const unsigned width = elements.type->element_size;
  elements.store(std::size_t{width} * index, width, value);
  if (elements.type->element == 'L' && elements.is_shared()) heap.share(value);
}

Ref Machine::new_array(const Class& array_type, std::int32_t length) {
  if (length < 0) throw_new("java/lang/NegativeArraySizeException", std::to_string(length));
  return heap.allocate(array_type, std::size_t{array_type.element_size} * length, length);
}

Ref Machine::new_arrays(const Class& type, std::span<const Slot> lengths) {
  for (const Slot length : lengths) {
    if (static_cast<std::int32_t>(length) < 0) new_array(type, static_cast<std::int32_t>(length));
  }
  const auto length = static_cast<std::int32_t>(lengths.front());
  const Ref outer = new_array(type, length);
  for (std::int32_t i = 0; i < length && lengths.size() > 1; ++i)
    set_element(outer, i, new_arrays(*type.component, lengths.subspan(1)));
  return outer;
}

Ref Machine::new_string(std::u16string_view text) {
  const Runtime::Known& known = runtime.known;
  const std::string bytes = compact_string(text);
  const Ref value = heap.allocate(*known.bytes, bytes.size(), bytes.size());
  std::ranges::copy(bytes, heap.writable(value).data());
  const Ref string = allocate(*known.string);
  set(string, *known.string_value, value);
  set(string, *known.string_coder, bytes.size() > text.size() ? 1 : 0);
  return string;
}

std::u16string Machine::chars_of(Ref string) {
  const Object& bytes = array(get(string, *runtime.known.string_value), 'B');
  const bool is_wide = get(string, *runtime.known.string_coder) != 0;
  std::u16string text(is_wide ? bytes.length / 2 : bytes.length, u'\0');
  for (std::size_t i = 0; i < text.size(); ++i)
    text[i] = is_wide ? bytes.get<char16_t>(2 * i) : bytes.get<std::uint8_t>(i);
  return text;
}

const Class& Machine::mirrored(Ref mirror) {
  const Class* type = runtime.class_with_id(get(mirror, *runtime.known.mirrored));
  if (type == nullptr) reject_confusion();
  return *type;
}

// It depends on the thread that asks first and on how many it has asked for, but not on any address.
std::uint32_t Machine::identity_hash(Ref ref) {
  if (const std::uint32_t hash = object(ref).hash; hash != 0) return hash;
  const std::uint32_t seed = thread().object == 0 ? 0 : get(thread().object, "tid");
  return heap.writable(ref).hash = identity_hash_from(seed, ++thread().hashes);
}

void Machine::collect() {
  pack();
  std::vector<Ref> roots;
  for (const Thread& one : threads) {
    roots.insert(roots.end(), {one.object, one.subject, one.blocker});
    roots.insert(roots.end(), one.refs.begin(), one.refs.end());
    for (const Access& access : one.trail) roots.push_back(access.object);
  }
  heap.collect(std::move(roots));
}

}  // namespace hanrei::java

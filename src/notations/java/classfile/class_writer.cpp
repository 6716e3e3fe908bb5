#include "notations/java/classfile/class_writer.hpp"

#include <array>
#include <bit>
#include <cassert>

#include "notations/java/classfile/descriptor.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t largest_u2 = 0xffff;

std::string u2(std::uint64_t number) { return big_endian(number, 2); }

std::string body_of(const Constant& constant) {
  switch (constant.tag) {
    case Tag::utf8: return u2(constant.bytes.size()).append(constant.bytes);
    case Tag::integer:
    case Tag::single_float:
    case Tag::long_integer:
    case Tag::double_float: return std::string(constant.bytes);
    case Tag::type:
    case Tag::string:
    case Tag::method_type:
    case Tag::module:
    case Tag::package: return u2(constant.first);
    case Tag::method_handle: return big_endian(constant.first, 1) + u2(constant.second);
    default: return u2(constant.first) + u2(constant.second);
  }
}

std::string counted_list(const std::vector<std::string>& items) {
  std::string bytes = u2(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

// The position of a type among int, long, float, double and reference.
unsigned family_of(std::string_view type) {
  const std::size_t position = std::string_view("IJFDL").find(kind_of(type));
  return position == std::string_view::npos ? 0 : position;
}

bool names_constant(Op op) {
  return op == Op::ldc || (is_between(op, Op::getstatic, Op::anewarray) && op != Op::newarray) || op == Op::checkcast ||
         op == Op::instance_of || op == Op::multianewarray;
}

}  // namespace

std::string big_endian(std::uint64_t number, std::size_t width) {
  std::string bytes;
  while (width-- > 0) bytes += static_cast<char>(number >> (8 * width));
  return bytes;
}

ClassWriter::ClassWriter(const ClassFile& original)
    : original_(&original), pool_size_(original.constants.size()), attributes_(original.attributes.bytes) {
  // These are not looked up again: a repeated constant costs less than an index of them all.
  for (const Constant& constant : original.constants) {
    if (constant.tag != Tag::none) pool_.append(1, static_cast<char>(constant.tag)).append(body_of(constant));
  }
  head_ = u2(original.access) + u2(type(original.name));
  head_ += u2(original.super_name.empty() ? 0 : type(original.super_name)) + u2(original.interfaces.size());
  for (const std::string_view name : original.interfaces) head_ += u2(type(name));
}

ClassWriter::ClassWriter(std::string_view name, std::string_view super_name,
                         std::span<const std::string_view> interfaces, std::uint16_t access)
    : attributes_(u2(0)) {
  head_ = u2(access) + u2(type(name));
  head_ += u2(type(super_name)) + u2(interfaces.size());
  for (const std::string_view other : interfaces) head_ += u2(type(other));
}

std::uint16_t ClassWriter::constant(Tag tag, const std::string& body) {
  const auto [entry, is_new] = indices_.try_emplace(static_cast<char>(tag) + body, pool_size_);
  if (!is_new) return entry->second;
  pool_ += entry->first;
  pool_size_ += tag == Tag::long_integer || tag == Tag::double_float ? 2 : 1;
  if (pool_size_ > largest_u2) throw TooLong("a class has too many constants");
  return entry->second;
}

std::uint16_t ClassWriter::text(std::string_view text) {
  if (text.size() > largest_u2) throw TooLong("a text is too long for a class");
  return constant(Tag::utf8, u2(text.size()).append(text));
}

std::uint16_t ClassWriter::type(std::string_view name) { return constant(Tag::type, u2(text(name))); }

std::uint16_t ClassWriter::member(Tag tag, const MemberName& name) {
  const std::string owner = u2(type(name.owner));
  const std::string own_name = u2(text(name.name));
  return constant(tag, owner + u2(constant(Tag::name_and_type, own_name + u2(text(name.descriptor)))));
}

std::uint16_t ClassWriter::import(const ClassFile& from, std::uint16_t index) {
  const Constant& foreign = from.constant(index);
  assert(foreign.tag <= Tag::interface_method);
  if (foreign.tag >= Tag::field) return member(foreign.tag, from.member_name(index));
  return constant(foreign.tag, foreign.tag >= Tag::type ? u2(text(from.text(foreign.first))) : body_of(foreign));
}

void ClassWriter::name_source(std::string_view file) {
  attributes_ = u2(1) + u2(text("SourceFile")) + big_endian(2, 4);
  attributes_ += u2(text(file));
}

std::string ClassWriter::head_of(std::uint16_t access, std::string_view name, std::string_view descriptor) {
  const std::string head = u2(access) + u2(text(name));
  return head + u2(text(descriptor));
}

void ClassWriter::add_field(std::string_view name, std::string_view descriptor) {
  fields_.push_back(head_of(flag::is_public | flag::is_static, name, descriptor) + u2(0));
}

void ClassWriter::add_method(std::uint16_t access, std::string_view name, std::string_view descriptor,
                             std::string_view code) {
  std::string method = head_of(access, name, descriptor) + u2(code.empty() ? 0 : 1);
  if (!code.empty()) method.append(u2(text("Code"))).append(big_endian(code.size(), 4)).append(code);
  methods_.push_back(std::move(method));
}

std::string ClassWriter::attributes_with(const Member& method, const std::string& code) {
  std::vector<std::string> attributes{u2(text("Code")) + big_endian(code.size(), 4) + code};
  ByteReader reader(method.attributes.bytes);
  for (std::uint16_t count = reader.u2(); count > 0; --count) {
    const std::uint16_t name = reader.u2();
    const std::string_view body = reader.take(reader.u4());
    if (original_->text(name) != "Code") attributes.push_back(u2(name) + big_endian(body.size(), 4).append(body));
  }
  return counted_list(attributes);
}

std::string ClassWriter::finish() && {
  constexpr std::uint32_t magic = 0xCAFEBABE;
  constexpr std::uint16_t java_8 = 52;
  if (original_ != nullptr) {
    for (const Member& field : original_->fields)
      fields_.push_back(head_of(field.access, field.name, field.descriptor).append(field.attributes.bytes));
    for (const Member& method : original_->methods) {
      const auto code = replaced_.find({method.name, method.descriptor});
      const bool is_kept = code == replaced_.end();
      const std::uint16_t access = is_kept ? method.access : method.access & ~(flag::is_native | flag::is_abstract);
      const std::string head = head_of(access, method.name, method.descriptor);
      methods_.push_back(head +
                         (is_kept ? std::string(method.attributes.bytes) : attributes_with(method, code->second)));
    }
  }
  return big_endian(magic, 4) + u2(0) + u2(original_ != nullptr ? original_->version : java_8) + u2(pool_size_) +
         pool_ + head_ + counted_list(fields_) + counted_list(methods_) + attributes_;
}

CodeWriter::Label CodeWriter::label() {
  positions_.emplace_back();
  return positions_.size() - 1;
}

void CodeWriter::indexed(Op code, std::uint16_t index) {
  op(code);
  code_ += u2(index);
}

void CodeWriter::load(std::string_view type, unsigned slot) {
  op(Op::wide);
  indexed(Op::iload + family_of(type), slot);
}

void CodeWriter::leave(std::string_view type) { op(type == "V" ? Op::vreturn : Op::ireturn + family_of(type)); }

void CodeWriter::drop(unsigned slots) {
  for (; slots >= 2; slots -= 2) op(Op::pop2);
  if (slots == 1) op(Op::pop);
}

void CodeWriter::offset(std::size_t from, std::size_t width, Label target) {
  jumps_.push_back({from, code_.size(), width, target});
  code_.append(width, '\0');
}

void CodeWriter::jump(Op code, Label target) {
  const bool is_wide = code == Op::jump;
  op(is_wide ? Op::jump_w : code);
  offset(code_.size() - 1, is_wide ? 4 : 2, target);
}

void CodeWriter::select(std::span<const std::pair<std::int32_t, Label>> cases, Label otherwise) {
  const std::size_t from = code_.size();
  op(Op::lookupswitch);
  code_.append(3 - (from % 4), '\0');
  offset(from, 4, otherwise);
  code_ += big_endian(cases.size(), 4);
  for (const auto& [key, target] : cases) {
    code_ += big_endian(static_cast<std::uint32_t>(key), 4);
    offset(from, 4, target);
  }
}

void CodeWriter::one_of(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::pair<std::int32_t, Label>> cases;
  cases.reserve(count);
  for (std::size_t i = 0; i < count; ++i) cases.emplace_back(i, label());
  select(cases, cases.front().second);
  const Label end = label();
  for (const auto& [key, start] : cases) {
    bind(start);
    body(key);
    jump(Op::jump, end);
  }
  bind(end);
}

void CodeWriter::number(std::int32_t value) {
  if (value == static_cast<std::int16_t>(value)) {
    indexed(Op::sipush, value);
  } else {
    indexed(Op::ldc_w, owner_.constant(Tag::integer, big_endian(static_cast<std::uint32_t>(value), 4)));
  }
}

void CodeWriter::long_number(std::int64_t value) {
  if (value == 0) {
    op(Op::lconst_0);
  } else {
    indexed(Op::ldc2_w, owner_.constant(Tag::long_integer, big_endian(value, 8)));
  }
}

void CodeWriter::real(double value) {
  indexed(Op::ldc2_w, owner_.constant(Tag::double_float, big_endian(std::bit_cast<std::uint64_t>(value), 8)));
}

void CodeWriter::real(float value) {
  indexed(Op::ldc_w, owner_.constant(Tag::single_float, big_endian(std::bit_cast<std::uint32_t>(value), 4)));
}

void CodeWriter::string(std::string_view text) {
  indexed(Op::ldc_w, owner_.constant(Tag::string, u2(owner_.text(text))));
}

void CodeWriter::zero(std::string_view type) {
  constexpr std::array zeros{Op::iconst_0, Op::lconst_0, Op::fconst_0, Op::dconst_0, Op::aconst_null};
  if (type != "V") op(zeros[family_of(type)]);
}

void CodeWriter::type(Op code, std::string_view name) { indexed(code, owner_.type(name)); }

void CodeWriter::member(Op code, const MemberName& name) {
  indexed(code, owner_.member(code == Op::invokeinterface ? Tag::interface_method
                              : code >= Op::invokevirtual ? Tag::method
                                                          : Tag::field,
                              name));
  if (code == Op::invokeinterface) code_ += u2((1 + parameter_slots(name.descriptor)) << 8U);
}

void CodeWriter::copy(const Bytecode& code, std::span<const Instruction> all, const Instruction& instruction,
                      const std::function<Label(std::int32_t)>& label_of, const ClassFile* from) {
  const std::size_t end = &instruction == &all.back() ? code.bytes.size() : (&instruction + 1)->pc;
  const std::string_view bytes = code.bytes.substr(instruction.pc, end - instruction.pc);
  if (instruction.op == Op::lookupswitch) {
    std::vector<std::pair<std::int32_t, Label>> cases;
    cases.reserve(instruction.cases.size());
    for (const auto& [key, target] : instruction.cases) cases.emplace_back(key, label_of(target));
    select(cases, label_of(instruction.operand));
  } else if (instruction.is_conditional() || instruction.op == Op::jump || instruction.op == Op::jsr) {
    jump(instruction.op, label_of(instruction.operand));
  } else if (from != nullptr && names_constant(instruction.op)) {
    const Op written{static_cast<std::uint8_t>(bytes[0])};
    indexed(written == Op::ldc ? Op::ldc_w : written, owner_.import(*from, instruction.operand));
    if (bytes.size() > 3) code_ += bytes.substr(3);
  } else {
    code_ += bytes;
  }
}

std::string CodeWriter::finish(unsigned locals) && {
  constexpr unsigned ample_stack = 512;
  if (code_.size() > largest_u2) throw TooLong("a method is too long");
  for (const auto& [from, at, width, target] : jumps_) {
    const std::int64_t distance = static_cast<std::int64_t>(positions_[target]) - static_cast<std::int64_t>(from);
    if (width == 2 && distance != static_cast<std::int16_t>(distance)) throw TooLong("a method is too long");
    code_.replace(at, width, big_endian(distance, width));
  }
  std::string body = u2(ample_stack) + u2(locals) + big_endian(code_.size(), 4) + code_ + u2(handlers_.size());
  for (const auto& [begin, end, target, type] : handlers_)
    body += u2(positions_[begin]) + u2(positions_[end]) + u2(positions_[target]) + u2(type);
  body += u2(1) + u2(owner_.text("LineNumberTable")) + big_endian(2 + (4 * lines_.size()), 4) + u2(lines_.size());
  for (const auto& [pc, number] : lines_) body += u2(pc) + u2(number);
  return body;
}

}  // namespace hanrei::java

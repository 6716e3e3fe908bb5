#include "notations/java/input/class_writer.hpp"

#include "support/unicode.hpp"

namespace hanrei::java::input {
namespace {

std::string big_endian(std::uint64_t number, std::size_t width = 2) {
  std::string bytes;
  append_number(bytes, number, width);
  return bytes;
}

// Class files spell a character beyond the first plane as two surrogates, of three bytes each.
std::string modified_utf8(std::string_view utf8) {
  std::string result;
  for (const char32_t code : code_points(utf8)) {
    if (code < 0x10000) {
      result += to_utf8(code);
      continue;
    }
    for (const std::uint32_t half : {0xD7C0 + (code >> 10U), 0xDC00 + (code & 0x3FFU)}) {
      result += big_endian(0xED8080U | (half & 0xFC0U) << 2U | (half & 0x3FU), 3);
    }
  }
  return result;
}

}  // namespace

std::string MainWriter::constant(PoolTag tag, const std::string& bytes) {
  const auto [entry, is_new] = indices_.emplace(static_cast<char>(tag) + bytes, pool_size_);
  if (is_new) {
    pool_ += entry->first;
    pool_size_ += tag == PoolTag::int64 || tag == PoolTag::float64 ? 2 : 1;
  }
  return big_endian(entry->second);
}

std::string MainWriter::text(std::string_view utf8) {
  const std::string bytes = modified_utf8(utf8);
  return constant(PoolTag::text, big_endian(bytes.size()) + bytes);
}

void MainWriter::add_field(std::string_view name, std::string_view descriptor) {
  const std::string field = big_endian(MemberOutline::static_flag) + text(name);
  fields_.push_back(field + text(descriptor) + big_endian(0));
}

void MainWriter::emit_type(Opcode opcode, std::string_view type) {
  emit(opcode);
  code_ += constant(PoolTag::type, text(type));
}

void MainWriter::emit_member(Opcode opcode, std::string_view type, std::string_view name, std::string_view descriptor,
                             bool of_interface) {
  const PoolTag tag = opcode <= putstatic ? PoolTag::field : of_interface ? PoolTag::interface_method : PoolTag::method;
  const std::string owner = constant(PoolTag::type, text(type));
  const std::string member = text(name);
  emit(opcode);
  code_ += constant(tag, owner + constant(PoolTag::name_and_type, member + text(descriptor)));
}

void MainWriter::push(PoolTag tag, std::uint64_t bits) {
  const bool is_wide = tag == PoolTag::int64 || tag == PoolTag::float64;
  emit(is_wide ? ldc2_w : ldc_w);
  code_ += constant(tag, big_endian(bits, is_wide ? 8 : 4));
}

void MainWriter::push_string(std::string_view text) {
  emit(ldc_w);
  code_ += constant(PoolTag::string, this->text(text));
}

std::string MainWriter::finish(std::string_view source_file) {
  const auto attribute = [&](std::string_view name, const std::string& body) {
    return big_endian(1) + text(name) + big_endian(body.size(), 4) + body;
  };
  emit(return_void);
  std::string rest = big_endian(0x21) + constant(PoolTag::type, text(name_));
  rest += constant(PoolTag::type, text("java/lang/Object")) + big_endian(0) + big_endian(fields_.size());
  for (const std::string& field : fields_) rest += field;
  rest += big_endian(1) + big_endian(0x9) + text("main");
  rest += text("([Ljava/lang/String;)V");
  const std::string limits = big_endian(2 * fields_.size() + 8) + big_endian(1);
  const std::string first_line = big_endian(1) + big_endian(0) + big_endian(1);
  rest += attribute(
      "Code", limits + big_endian(code_.size(), 4) + code_ + big_endian(0) + attribute("LineNumberTable", first_line));
  rest += attribute("SourceFile", text(source_file));
  return big_endian(0xCAFEBABE00000034, 8) + big_endian(pool_size_) + pool_ + rest;
}

}  // namespace hanrei::java::input

#pragma once

#include <map>

#include "notations/java/input/class_outline.hpp"

namespace hanrei::java::input {

// Writes a class with static fields, and a main method that has no jumps.
class MainWriter {
 public:
  enum Opcode : std::uint8_t {
    aconst_null = 0x01,
    ldc_w = 0x13,
    ldc2_w = 0x14,
    aaload = 0x32,
    aastore = 0x53,
    dup = 0x59,
    ladd = 0x61,
    lmul = 0x69,
    i2l = 0x85,
    l2i = 0x88,
    l2f = 0x89,
    l2d = 0x8a,
    return_void = 0xb1,
    getstatic = 0xb2,
    putstatic = 0xb3,
    invokevirtual = 0xb6,
    invokespecial = 0xb7,
    invokestatic = 0xb8,
    new_object = 0xbb,
    anewarray = 0xbd,
  };

  explicit MainWriter(std::string name) : name_(std::move(name)) {}

  void add_field(std::string_view name, std::string_view descriptor);

  void emit(Opcode opcode) { code_ += static_cast<char>(opcode); }
  void emit_type(Opcode opcode, std::string_view type);
  void emit_member(Opcode opcode, std::string_view type, std::string_view name, std::string_view descriptor,
                   bool of_interface = false);
  void push(PoolTag tag, std::uint64_t bits);
  void push_string(std::string_view text);

  [[nodiscard]] std::size_t code_size() const { return code_.size(); }
  std::string finish(std::string_view source_file);

 private:
  // These give an index into the pool, in its two bytes.
  std::string constant(PoolTag tag, const std::string& bytes);
  std::string text(std::string_view utf8);

  std::string name_;
  std::string pool_;
  std::map<std::string, std::uint32_t> indices_;
  std::uint32_t pool_size_ = 1;
  std::vector<std::string> fields_;
  std::string code_;
};

}  // namespace hanrei::java::input

#pragma once

#include <functional>
#include <map>
#include <span>

#include "notations/java/classfile/class_file.hpp"
#include "notations/java/classfile/instruction.hpp"

namespace hanrei::java {

std::string big_endian(std::uint64_t number, std::size_t width);

// A method or a constant pool is past what a class file can hold.
struct TooLong : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Writes a class for our JVM, which verifies nothing and checks no access.
class ClassWriter {
 public:
  // The class as it is, until methods get other code. It must outlive the writer.
  explicit ClassWriter(const ClassFile& original);
  ClassWriter(std::string_view name, std::string_view super_name, std::span<const std::string_view> interfaces = {},
              std::uint16_t access = flag::is_public);

  // These give an index into the constant pool.
  std::uint16_t text(std::string_view text);
  std::uint16_t type(std::string_view name);
  std::uint16_t constant(Tag tag, const std::string& body);
  std::uint16_t member(Tag tag, const MemberName& name);
  // A constant of another class, which is not that of a lambda.
  std::uint16_t import(const ClassFile& from, std::uint16_t index);

  void name_source(std::string_view file);
  void add_field(std::string_view name, std::string_view descriptor);
  // `code` is from CodeWriter::finish(), or empty.
  void add_method(std::uint16_t access, std::string_view name, std::string_view descriptor, std::string_view code);
  void replace_code(const Member& method, std::string code) {
    replaced_[{method.name, method.descriptor}] = std::move(code);
  }

  std::string finish() &&;

 private:
  std::string head_of(std::uint16_t access, std::string_view name, std::string_view descriptor);
  std::string attributes_with(const Member& method, const std::string& code);

  const ClassFile* original_ = nullptr;
  std::string pool_;
  std::uint32_t pool_size_ = 1;
  std::map<std::string, std::uint16_t> indices_;
  std::string head_;
  std::string attributes_;
  std::vector<std::string> fields_;
  std::vector<std::string> methods_;
  std::map<std::pair<std::string_view, std::string_view>, std::string> replaced_;
};

// Writes the code of one method.
class CodeWriter {
 public:
  using Label = std::size_t;

  explicit CodeWriter(ClassWriter& owner) : owner_(owner) {}

  Label label();
  void bind(Label label) { positions_[label] = code_.size(); }
  void line(int number) { lines_.emplace_back(code_.size(), number); }
  // Of any throwable, unless a constant names a class.
  void handle(Label begin, Label end, Label target, std::uint16_t type = 0) {
    handlers_.push_back({begin, end, target, type});
  }

  void op(Op op) { code_ += static_cast<char>(op); }
  void load(std::string_view type, unsigned slot);
  void leave(std::string_view type);
  void drop(unsigned slots);
  void jump(Op code, Label target);
  void select(std::span<const std::pair<std::int32_t, Label>> cases, Label otherwise);
  // Runs one of `count` bodies, by the int on the stack, and goes on after them all.
  void one_of(std::size_t count, const std::function<void(std::size_t)>& body);
  void number(std::int32_t value);
  void long_number(std::int64_t value);
  void real(double value);
  void real(float value);
  void string(std::string_view text);
  // Zero, false or null.
  void zero(std::string_view type);
  void type(Op code, std::string_view name);
  void member(Op code, const MemberName& name);
  // One of `all` the instructions of some code, of the original class unless it is `from` another. Its jumps go to
  // `label_of(pc)`.
  void copy(const Bytecode& code, std::span<const Instruction> all, const Instruction& instruction,
            const std::function<Label(std::int32_t)>& label_of, const ClassFile* from = nullptr);

  // The body of a Code attribute. Throws TooLong.
  std::string finish(unsigned locals) &&;

 private:
  struct Jump {
    std::size_t from, at, width;
    Label target;
  };
  struct Handler {
    Label begin, end, target;
    std::uint16_t type;
  };

  void indexed(Op code, std::uint16_t index);
  void offset(std::size_t from, std::size_t width, Label target);

  ClassWriter& owner_;
  std::string code_;
  std::vector<std::size_t> positions_;
  std::vector<Jump> jumps_;
  std::vector<Handler> handlers_;
  std::vector<std::pair<std::size_t, int>> lines_;
};

}  // namespace hanrei::java

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"

// The class file format: chapter 4 of the Java Virtual Machine Specification. Names are in its internal form
// ("java/lang/String") and its modified UTF-8. Every view points into the bytes that the ClassFile keeps.
namespace hanrei::java {

// What is wrong with a class file. Whoever knows where the file came from turns it into an InputError.
class DamagedClass : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  [[nodiscard]] InputError in(std::string_view file) const;
};

// Big-endian numbers. Reading past the end throws DamagedClass.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw DamagedClass("it ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint8_t u1() { return static_cast<std::uint8_t>(take(1)[0]); }
  std::uint16_t u2() {
    const std::string_view two = take(2);
    return static_cast<std::uint8_t>(two[0]) << 8U | static_cast<std::uint8_t>(two[1]);
  }
  std::uint32_t u4() {
    const std::uint32_t high = u2();
    return high << 16U | u2();
  }
  std::uint64_t number(std::size_t width);
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

namespace flag {
inline constexpr std::uint16_t is_public = 0x1, is_private = 0x2, is_protected = 0x4, is_static = 0x8, is_final = 0x10,
                               is_synchronized = 0x20, is_volatile = 0x40, is_native = 0x100, is_interface = 0x200,
                               is_abstract = 0x400, is_synthetic = 0x1000, is_enum = 0x4000;
}

enum class Tag : std::uint8_t {
  none = 0,
  utf8 = 1,
  integer = 3,
  single_float = 4,
  long_integer = 5,
  double_float = 6,
  type = 7,
  string = 8,
  field = 9,
  method = 10,
  interface_method = 11,
  name_and_type = 12,
  method_handle = 15,
  method_type = 16,
  dynamic = 17,
  invoke_dynamic = 18,
  module = 19,
  package = 20
};

struct Constant {
  Tag tag = Tag::none;
  std::uint16_t first = 0;  // indices of other constants; of a method handle, its kind
  std::uint16_t second = 0;
  std::string_view bytes;  // of a text or a number

  [[nodiscard]] std::uint64_t bits() const;
};

// A field or method as an instruction names it. A call site has no owner.
struct MemberName {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;
};

// A table of attributes, still encoded: most are never looked at.
struct Attributes {
  std::string_view bytes;
};

struct Member {
  std::uint16_t access = 0;
  std::string_view name;
  std::string_view descriptor;
  Attributes attributes;

  [[nodiscard]] bool is_static() const { return (access & flag::is_static) != 0; }
};

struct Bytecode {
  struct Handler {
    std::uint16_t begin, end, target;
    std::uint16_t type;  // a constant, or zero for every throwable
  };
  struct Line {
    std::uint16_t pc, line;
  };
  struct Variable {
    std::uint16_t begin, length, slot;
    std::string_view name, descriptor;
  };

  std::uint16_t max_stack = 0;
  std::uint16_t max_locals = 0;
  std::string_view bytes;
  std::vector<Handler> handlers;
  std::vector<Line> lines;  // in the order of the code
  Attributes attributes;
};

struct Bootstrap {
  std::uint16_t handle = 0;
  std::vector<std::uint16_t> arguments;
};

struct Annotation;

// The value of an element of an annotation.
struct ElementValue {
  char tag = 0;                        // as in the file: a primitive's letter, or one of "sec@["
  std::uint64_t bits = 0;              // of a primitive
  std::string_view text;               // a string, the name of an enum constant, or the descriptor of a class
  std::string_view type;               // the descriptor of an enum
  std::vector<ElementValue> items;     // of an array
  std::vector<Annotation> annotation;  // one, if it is one
};

struct Annotation {
  std::string_view type;  // a descriptor
  std::vector<std::string_view> names;
  std::vector<ElementValue> values;
};

// Every member throws DamagedClass where the file is not as the specification has it.
class ClassFile {
 public:
  explicit ClassFile(std::string bytes);
  // The bytes must outlive it.
  static ClassFile viewing(std::string_view bytes);
  // The same, but it throws InputError.
  static ClassFile viewing(std::string_view bytes, std::string_view file);

  [[nodiscard]] const Constant& constant(std::size_t index) const;
  [[nodiscard]] const Constant& constant(std::size_t index, Tag tag) const;
  [[nodiscard]] std::string_view text(std::size_t index) const { return constant(index, Tag::utf8).bytes; }
  [[nodiscard]] std::string_view class_name(std::size_t index) const { return text(constant(index, Tag::type).first); }
  [[nodiscard]] MemberName member_name(std::size_t index) const;
  [[nodiscard]] const Member* find_method(std::string_view method, std::string_view descriptor) const;

  [[nodiscard]] std::optional<std::string_view> attribute(Attributes table, std::string_view wanted) const;
  // Of an attribute that is one text, such as "Signature" or "SourceFile". Empty if there is none.
  [[nodiscard]] std::string_view text_attribute(Attributes table, std::string_view wanted) const;
  [[nodiscard]] std::optional<Bytecode> bytecode(const Member& method) const;
  [[nodiscard]] std::vector<Bytecode::Variable> variables(const Bytecode& code) const;
  // Those that javac kept; the rest are empty.
  [[nodiscard]] std::vector<std::string_view> parameter_names(const Member& method) const;
  // Both those that are visible at run time and those that are not.
  [[nodiscard]] std::vector<Annotation> annotations(Attributes table) const;
  [[nodiscard]] Bootstrap bootstrap(std::size_t index) const;

  std::uint16_t version = 0;  // 61 is Java 17
  std::uint16_t access = 0;
  std::string_view name;
  std::string_view super_name;  // empty for Object
  std::string_view source_file;
  std::vector<std::string_view> interfaces;
  std::vector<Constant> constants;
  std::vector<Member> fields;
  std::vector<Member> methods;
  Attributes attributes;

 private:
  ClassFile() = default;
  void read(std::string_view bytes);
  void read_constants(ByteReader& in);
  std::vector<Member> read_members(ByteReader& in, bool are_methods) const;

  std::shared_ptr<const std::string> bytes_;
};

}  // namespace hanrei::java

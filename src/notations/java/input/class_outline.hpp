#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hanrei::java::input {

// Big-endian numbers, as in class files. Throws std::out_of_range past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count);
  std::uint32_t number(std::size_t width);
  [[nodiscard]] std::string_view rest() const { return rest_; }
  // What was read since `rest()` was `earlier`.
  [[nodiscard]] std::string_view since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

 private:
  std::string_view rest_;
};

void append_number(std::string& bytes, std::uint64_t number, std::size_t width);

enum class PoolTag : std::uint8_t {
  none = 0,
  text = 1,
  int32 = 3,
  float32 = 4,
  int64 = 5,
  float64 = 6,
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
  package = 20,
};

struct PoolEntry {
  PoolTag tag = PoolTag::none;
  std::string_view bytes;  // of a text, without its length
};

struct MemberOutline {
  static constexpr std::uint32_t public_flag = 0x1;
  static constexpr std::uint32_t static_flag = 0x8;
  static constexpr std::uint32_t native_flag = 0x100;
  static constexpr std::uint32_t abstract_flag = 0x400;
  static constexpr std::uint32_t synthetic_flag = 0x1000;
  static constexpr std::uint32_t enum_flag = 0x4000;

  std::uint32_t flags = 0;
  std::string_view name;
  std::string_view descriptor;
  std::string_view code;        // the bodies of these attributes: Code
  std::string_view parameters;  // MethodParameters
  std::string_view bytes;       // all of the member

  [[nodiscard]] bool is_static() const { return (flags & static_flag) != 0; }
};

// The parts of a class file, as views of its bytes: enough to find a method, or to put in another.
struct ClassOutline {
  // Throws InputError, naming `file`.
  ClassOutline(std::string_view bytes, std::string_view file);

  [[nodiscard]] std::string_view text(std::uint32_t index) const { return pool.at(index).bytes; }
  [[nodiscard]] const MemberOutline* find_method(std::string_view method, std::string_view descriptor) const;
  [[nodiscard]] bool has_main() const;

  std::uint32_t version = 0;  // 61 is Java 17
  std::uint32_t flags = 0;
  std::vector<PoolEntry> pool;
  std::string name;  // in UTF-8
  std::string_view superclass;
  std::string_view source_file;
  std::vector<MemberOutline> fields;
  std::vector<MemberOutline> methods;
  std::string_view pool_bytes;
  std::string_view before_methods;  // from the end of the pool
  std::string_view after_methods;

 private:
  void read_pool(ByteReader& reader);
  std::vector<MemberOutline> read_members(ByteReader& reader) const;
  [[nodiscard]] std::string_view type_name(std::uint32_t index) const;
};

// "a/b/C" and "a.b.C"
std::string dotted(std::string_view name);
std::string slashed(std::string_view name);

}  // namespace hanrei::java::input

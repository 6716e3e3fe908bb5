#include "notations/java/input/class_outline.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/diagnostic.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {
namespace {

std::size_t entry_size(PoolTag tag) {
  switch (tag) {
    case PoolTag::type:
    case PoolTag::string:
    case PoolTag::method_type:
    case PoolTag::module:
    case PoolTag::package: return 2;
    case PoolTag::method_handle: return 3;
    case PoolTag::int32:
    case PoolTag::float32:
    case PoolTag::field:
    case PoolTag::method:
    case PoolTag::interface_method:
    case PoolTag::name_and_type:
    case PoolTag::dynamic:
    case PoolTag::invoke_dynamic: return 4;
    case PoolTag::int64:
    case PoolTag::float64: return 8;
    default: throw std::out_of_range("constant");
  }
}

}  // namespace

std::string_view ByteReader::take(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_ = rest_.substr(count);
  return taken;
}

std::uint32_t ByteReader::number(std::size_t width) {
  std::uint32_t result = 0;
  for (const char byte : take(width)) result = result << 8U | static_cast<std::uint8_t>(byte);
  return result;
}

void append_number(std::string& bytes, std::uint64_t number, std::size_t width) {
  while (width-- > 0) bytes += static_cast<char>(number >> (8 * width));
}

ClassOutline::ClassOutline(std::string_view bytes, std::string_view file) {
  if (!bytes.starts_with("\xCA\xFE\xBA\xBE")) {
    throw InputError({std::string(file)}, "this is not a class file", "compile it again");
  }
  try {
    ByteReader reader(bytes.substr(6));
    version = reader.number(2);
    read_pool(reader);
    const std::string_view start = reader.rest();
    flags = reader.number(2);
    name = type_name(reader.number(2));
    if (const std::uint32_t parent = reader.number(2)) superclass = type_name(parent);
    reader.take(std::size_t{2} * reader.number(2));
    fields = read_members(reader);
    before_methods = reader.since(start);
    methods = read_members(reader);
    after_methods = reader.rest();
    for (std::uint32_t left = reader.number(2); left > 0; --left) {
      const std::string_view attribute = text(reader.number(2));
      ByteReader body(reader.take(reader.number(4)));
      if (attribute == "SourceFile") source_file = text(body.number(2));
    }
  } catch (const std::out_of_range&) {
    throw InputError({std::string(file)}, "the class file is damaged or cut short", "compile it again");
  }
}

void ClassOutline::read_pool(ByteReader& reader) {
  pool.resize(reader.number(2));
  const std::string_view start = reader.rest();
  for (std::size_t index = 1; index < pool.size(); ++index) {
    const auto tag = static_cast<PoolTag>(reader.number(1));
    pool[index] = {tag, reader.take(tag == PoolTag::text ? reader.number(2) : entry_size(tag))};
    if (tag == PoolTag::int64 || tag == PoolTag::float64) ++index;
  }
  pool_bytes = reader.since(start);
}

std::vector<MemberOutline> ClassOutline::read_members(ByteReader& reader) const {
  std::vector<MemberOutline> members(reader.number(2));
  for (MemberOutline& member : members) {
    const std::string_view start = reader.rest();
    member.flags = reader.number(2);
    member.name = text(reader.number(2));
    member.descriptor = text(reader.number(2));
    for (std::uint32_t left = reader.number(2); left > 0; --left) {
      const std::string_view attribute = text(reader.number(2));
      const std::string_view body = reader.take(reader.number(4));
      if (attribute == "Code") member.code = body;
      if (attribute == "MethodParameters") member.parameters = body;
    }
    member.bytes = reader.since(start);
  }
  return members;
}

std::string_view ClassOutline::type_name(std::uint32_t index) const {
  if (pool.at(index).tag != PoolTag::type) throw std::out_of_range("type");
  return text(ByteReader(pool[index].bytes).number(2));
}

const MemberOutline* ClassOutline::find_method(std::string_view method, std::string_view descriptor) const {
  const auto found = std::ranges::find_if(
      methods, [&](const MemberOutline& member) { return member.name == method && member.descriptor == descriptor; });
  return found == methods.end() ? nullptr : &*found;
}

bool ClassOutline::has_main() const {
  const MemberOutline* main = find_method("main", "([Ljava/lang/String;)V");
  return main != nullptr && main->is_static();
}

std::string dotted(std::string_view name) { return replace_all(name, "/", "."); }
std::string slashed(std::string_view name) { return replace_all(name, ".", "/"); }

}  // namespace hanrei::java::input

#include "notations/java/classfile/class_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/java/classfile/descriptor.hpp"

namespace hanrei::java {
namespace {

constexpr int deepest_annotation = 64;

Attributes read_attributes(ByteReader& in) {
  const std::string_view start = in.rest();
  for (unsigned count = in.u2(); count > 0; --count) {
    in.u2();
    in.take(in.u4());
  }
  return {start.substr(0, start.size() - in.rest().size())};
}

// A method may have several tables of one name.
template <typename Visit>
void for_each_attribute(const ClassFile& file, Attributes table, std::string_view wanted, const Visit& visit) {
  if (table.bytes.empty()) return;
  ByteReader in(table.bytes);
  for (unsigned count = in.u2(); count > 0; --count) {
    const std::string_view name = file.text(in.u2());
    const std::string_view bytes = in.take(in.u4());
    if (name == wanted) visit(ByteReader(bytes));
  }
}

Annotation read_annotation(const ClassFile& file, ByteReader& in, int depth);

ElementValue read_element(const ClassFile& file, ByteReader& in, int depth) {
  if (depth > deepest_annotation) throw DamagedClass("its annotations are nested too deeply");
  ElementValue value{.tag = static_cast<char>(in.u1())};
  switch (value.tag) {
    case 'e': value.type = file.text(in.u2()); [[fallthrough]];
    case 's':
    case 'c': value.text = file.text(in.u2()); break;
    case '@': value.annotation.push_back(read_annotation(file, in, depth + 1)); break;
    case '[':
      for (unsigned count = in.u2(); count > 0; --count) value.items.push_back(read_element(file, in, depth + 1));
      break;
    default: value.bits = file.constant(in.u2()).bits();
  }
  return value;
}

Annotation read_annotation(const ClassFile& file, ByteReader& in, int depth) {
  Annotation annotation{file.text(in.u2())};
  for (unsigned count = in.u2(); count > 0; --count) {
    annotation.names.push_back(file.text(in.u2()));
    annotation.values.push_back(read_element(file, in, depth));
  }
  return annotation;
}

}  // namespace

InputError DamagedClass::in(std::string_view file) const {
  return {{std::string(file)}, fmt::format("this is not a class file, or is damaged: {}", what()), "compile it again"};
}

std::uint64_t ByteReader::number(std::size_t width) {
  std::uint64_t value = 0;
  for (const char byte : take(width)) value = value << 8U | static_cast<std::uint8_t>(byte);
  return value;
}

std::uint64_t Constant::bits() const { return ByteReader(bytes).number(bytes.size()); }

ClassFile::ClassFile(std::string bytes) : bytes_(std::make_shared<const std::string>(std::move(bytes))) {
  read(*bytes_);
}

ClassFile ClassFile::viewing(std::string_view bytes) {
  ClassFile file;
  file.read(bytes);
  return file;
}

ClassFile ClassFile::viewing(std::string_view bytes, std::string_view file) {
  try {
    return viewing(bytes);
  } catch (const DamagedClass& damage) {
    throw damage.in(file);
  }
}

void ClassFile::read(std::string_view bytes) {
  if (!bytes.starts_with("\xCA\xFE\xBA\xBE")) throw DamagedClass("it does not begin as a class file does");
  ByteReader in(bytes.substr(4));
  in.u2();
  version = in.u2();
  read_constants(in);
  access = in.u2();
  name = class_name(in.u2());
  if (const unsigned super = in.u2(); super != 0) super_name = class_name(super);
  interfaces.resize(in.u2());
  for (std::string_view& interface : interfaces) interface = class_name(in.u2());
  fields = read_members(in, false);
  methods = read_members(in, true);
  attributes = read_attributes(in);
  source_file = text_attribute(attributes, "SourceFile");
  if (!in.rest().empty()) throw DamagedClass("there are bytes after its end");
}

void ClassFile::read_constants(ByteReader& in) {
  constants.resize(in.u2());
  for (std::size_t i = 1; i < constants.size(); ++i) {
    Constant& entry = constants[i];
    switch (entry.tag = Tag{in.u1()}) {
      case Tag::utf8: entry.bytes = in.take(in.u2()); break;
      case Tag::integer:
      case Tag::single_float: entry.bytes = in.take(4); break;
      case Tag::long_integer:
      case Tag::double_float:
        entry.bytes = in.take(8);
        ++i;
        break;
      case Tag::type:
      case Tag::string:
      case Tag::method_type:
      case Tag::module:
      case Tag::package: entry.first = in.u2(); break;
      case Tag::field:
      case Tag::method:
      case Tag::interface_method:
      case Tag::name_and_type:
      case Tag::dynamic:
      case Tag::invoke_dynamic:
      case Tag::method_handle:
        entry.first = entry.tag == Tag::method_handle ? in.u1() : in.u2();
        entry.second = in.u2();
        break;
      default: throw DamagedClass(fmt::format("constant {} is of no known kind", i));
    }
  }
}

std::vector<Member> ClassFile::read_members(ByteReader& in, bool are_methods) const {
  std::vector<Member> members(in.u2());
  for (Member& member : members) {
    member = {in.u2(), text(in.u2()), text(in.u2()), read_attributes(in)};
    if (!(are_methods ? is_method_descriptor(member.descriptor) : is_field_descriptor(member.descriptor)))
      throw DamagedClass("the type of a member is malformed");
  }
  return members;
}

const Constant& ClassFile::constant(std::size_t index) const {
  if (index >= constants.size() || constants[index].tag == Tag::none)
    throw DamagedClass(fmt::format("there is no constant {}", index));
  return constants[index];
}

const Constant& ClassFile::constant(std::size_t index, Tag tag) const {
  const Constant& found = constant(index);
  if (found.tag != tag) throw DamagedClass(fmt::format("constant {} is of the wrong kind", index));
  return found;
}

MemberName ClassFile::member_name(std::size_t index) const {
  const Constant& entry = constant(index);
  const bool is_call_site = entry.tag == Tag::invoke_dynamic;
  if (!is_call_site && entry.tag != Tag::field && entry.tag != Tag::method && entry.tag != Tag::interface_method)
    throw DamagedClass(fmt::format("constant {} is not a field or method", index));
  const Constant& pair = constant(entry.second, Tag::name_and_type);
  const MemberName member{is_call_site ? "" : class_name(entry.first), text(pair.first), text(pair.second)};
  if (!(entry.tag == Tag::field ? is_field_descriptor(member.descriptor) : is_method_descriptor(member.descriptor)))
    throw DamagedClass(fmt::format("the type in constant {} is malformed", index));
  return member;
}

const Member* ClassFile::find_method(std::string_view method, std::string_view descriptor) const {
  const auto found = std::ranges::find_if(
      methods, [&](const Member& member) { return member.name == method && member.descriptor == descriptor; });
  return found == methods.end() ? nullptr : &*found;
}

std::optional<std::string_view> ClassFile::attribute(Attributes table, std::string_view wanted) const {
  std::optional<std::string_view> found;
  for_each_attribute(*this, table, wanted, [&](ByteReader in) { found = in.rest(); });
  return found;
}

std::string_view ClassFile::text_attribute(Attributes table, std::string_view wanted) const {
  const auto bytes = attribute(table, wanted);
  return bytes ? text(ByteReader(*bytes).u2()) : std::string_view();
}

std::optional<Bytecode> ClassFile::bytecode(const Member& method) const {
  const auto bytes = attribute(method.attributes, "Code");
  if (!bytes) return std::nullopt;
  ByteReader in(*bytes);
  Bytecode code{in.u2(), in.u2(), in.take(in.u4())};
  if (code.bytes.empty() || code.bytes.size() > UINT16_MAX) throw DamagedClass("a method has an impossible length");
  code.handlers.resize(in.u2());
  for (Bytecode::Handler& handler : code.handlers) handler = {in.u2(), in.u2(), in.u2(), in.u2()};
  code.attributes = read_attributes(in);
  for_each_attribute(*this, code.attributes, "LineNumberTable", [&](ByteReader table) {
    for (unsigned count = table.u2(); count > 0; --count) code.lines.push_back({table.u2(), table.u2()});
  });
  std::ranges::sort(code.lines, {}, &Bytecode::Line::pc);
  return code;
}

std::vector<Bytecode::Variable> ClassFile::variables(const Bytecode& code) const {
  std::vector<Bytecode::Variable> found;
  for_each_attribute(*this, code.attributes, "LocalVariableTable", [&](ByteReader in) {
    for (unsigned count = in.u2(); count > 0; --count) {
      Bytecode::Variable& variable = found.emplace_back(Bytecode::Variable{in.u2(), in.u2()});
      variable.name = text(in.u2());
      variable.descriptor = text(in.u2());
      variable.slot = in.u2();
    }
  });
  return found;
}

std::vector<std::string_view> ClassFile::parameter_names(const Member& method) const {
  std::vector<std::string_view> names(parameters_of(method.descriptor).size());
  for_each_attribute(*this, method.attributes, "MethodParameters", [&](ByteReader in) {
    const std::size_t count = std::min<std::size_t>(in.u1(), names.size());
    for (std::size_t i = 0; i < count; ++i, in.u2()) {
      if (const unsigned index = in.u2(); index != 0) names[i] = text(index);
    }
  });
  return names;
}

std::vector<Annotation> ClassFile::annotations(Attributes table) const {
  std::vector<Annotation> found;
  for (const std::string_view kind : {"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"}) {
    for_each_attribute(*this, table, kind, [&](ByteReader in) {
      for (unsigned count = in.u2(); count > 0; --count) found.push_back(read_annotation(*this, in, 0));
    });
  }
  return found;
}

Bootstrap ClassFile::bootstrap(std::size_t index) const {
  ByteReader in(attribute(attributes, "BootstrapMethods").value_or(""));
  if (index >= in.u2()) throw DamagedClass("a call site has no bootstrap method");
  for (; index > 0; --index) {
    in.u2();
    in.take(std::size_t{2} * in.u2());
  }
  Bootstrap found{in.u2()};
  found.arguments.resize(in.u2());
  for (std::uint16_t& argument : found.arguments) argument = in.u2();
  return found;
}

}  // namespace hanrei::java

#include "notations/java/input/patching.hpp"

#include <deque>

#include "notations/java/classfile/class_writer.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {
namespace {

constexpr std::string_view original_suffix = "$original";

// A patch in which each class has the name of the one that it stands for.
class Patch {
 public:
  explicit Patch(std::string_view bytes) : file(ClassFile::viewing(bytes)) {
    for (Constant& constant : file.constants) {
      if (constant.tag == Tag::utf8) rename(constant.bytes);
    }
    rename(file.name);
    rename(file.super_name);
    for (std::string_view& name : file.interfaces) rename(name);
    for (Member& field : file.fields) rename(field.descriptor);
    for (Member& method : file.methods) rename(method.descriptor);
  }

  ClassFile file;

 private:
  void rename(std::string_view& text) {
    if (text.ends_with(patch_suffix)) text.remove_suffix(patch_suffix.size());
    if (contains(text, "__;")) text = texts_.emplace_back(replace_all(text, "__;", ";"));
  }

  std::deque<std::string> texts_;
};

// Without line numbers, which would be those of another file.
std::string moved_code(const ClassFile& from, const Bytecode& code, ClassWriter& to) {
  CodeWriter writer(to);
  const std::vector<Instruction> instructions = decode(code.bytes);
  // Labels are numbered from zero, so each position in the code is its own label.
  for (std::size_t pc = 0; pc <= code.bytes.size(); ++pc) writer.label();
  for (const Instruction& instruction : instructions) {
    writer.bind(instruction.pc);
    writer.copy(code, instructions, instruction, [](std::int32_t pc) { return pc; }, &from);
  }
  writer.bind(code.bytes.size());
  for (const auto& [begin, end, target, type] : code.handlers)
    writer.handle(begin, end, target, type == 0 ? 0 : to.import(from, type));
  return std::move(writer).finish(code.max_locals);
}

}  // namespace

std::string patched(std::string_view original, std::string_view patch) {
  const ClassFile base = ClassFile::viewing(original);
  const Patch changes(patch);
  ClassWriter writer(base);
  for (const Member& change : changes.file.methods) {
    const auto bytecode = changes.file.bytecode(change);
    if (!bytecode || (change.name == "<init>" && (change.access & flag::is_public) == 0)) continue;
    std::string code = moved_code(changes.file, *bytecode, writer);
    const Member* old = base.find_method(change.name, change.descriptor);
    if (old == nullptr) {
      writer.add_method(change.access, change.name, change.descriptor, code);
      continue;
    }
    writer.replace_code(*old, std::move(code));
    const std::string kept = std::string(change.name).append(original_suffix);
    if (changes.file.find_method(kept, change.descriptor) != nullptr)
      writer.add_method(old->access, kept, old->descriptor, base.attribute(old->attributes, "Code").value_or(""));
  }
  return std::move(writer).finish();
}

std::string without_patch_names(std::string_view bytes) {
  const Patch patch(bytes);
  return ClassWriter(patch.file).finish();
}

}  // namespace hanrei::java::input

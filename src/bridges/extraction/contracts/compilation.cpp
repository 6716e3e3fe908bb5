#include "bridges/extraction/contracts/compilation.hpp"

#include "notations/java/input/class_path.hpp"

namespace hanrei::contracts {
namespace {

// Every view in a ClassFile points into its bytes, which tells where the flags are.
std::string made_public(std::string_view original) {
  const java::ClassFile file = java::ClassFile::viewing(original);
  std::string bytes(original);
  const auto open = [&](const char* flags) {
    char& low = bytes.at(flags + 1 - original.data());
    low = static_cast<char>((low & ~(java::flag::is_private | java::flag::is_protected)) | java::flag::is_public);
  };
  // A field has its flags, its name and its descriptor before its attributes.
  for (const java::Member& field : file.fields) open(&field.attributes.bytes.front() - 6);
  if (const auto inner = file.attribute(file.attributes, "InnerClasses")) {
    for (std::size_t at = 2; at + 8 <= inner->size(); at += 8) open(&(*inner)[at + 6]);
  }
  return bytes;
}

}  // namespace

std::shared_ptr<const java::Program> compile_beside(const CodeBase& code, const java::Inputs& inputs,
                                                    std::vector<java::SourceFile> sources, Privacy privacy,
                                                    const Budget& budget) {
  const TemporaryFolder folder;
  for (const Class* type : code.own()) {
    const auto found = code.program()->find_class(type->name);
    if (!found || !java::input::stays_inside(type->name)) continue;
    const std::filesystem::path file = folder.path() / (type->name + ".class");
    create_directories(file.parent_path());
    write_file(file, privacy == Privacy::lifted ? made_public(found->bytes) : std::string(found->bytes));
  }
  java::Inputs beside{.generated = std::move(sources), .class_path = {folder.path()}, .needs_main = false};
  std::ranges::copy(inputs.class_path, std::back_inserter(beside.class_path));
  // A jar's manifest may name libraries.
  std::ranges::copy_if(inputs.paths, std::back_inserter(beside.class_path),
                       [](const auto& path) { return java::input::has_extension(path, ".jar"); });
  Diagnostics given_already;
  return load_program(beside, budget, given_already);
}

}  // namespace hanrei::contracts

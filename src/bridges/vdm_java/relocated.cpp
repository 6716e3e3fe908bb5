#include "bridges/vdm_java/relocated.hpp"

#include <algorithm>
#include <map>

#include "notations/java/classfile/class_file.hpp"

namespace hanrei::vdm_java {
namespace {

std::string with_lines(std::string_view original, const std::vector<vdm::Position>& origins) {
  constexpr int last_line = 0xFFFF;
  std::string bytes(original);
  const auto file = java::ClassFile::viewing(original);
  for (const java::Member& method : file.methods) {
    const auto code = file.bytecode(method);
    const auto table = code ? file.attribute(code->attributes, "LineNumberTable") : std::nullopt;
    if (!table) continue;
    java::ByteReader in(*table);
    for (unsigned count = in.u2(); count > 0; --count) {
      in.u2();
      const auto at = static_cast<std::size_t>(in.rest().data() - original.data());
      const int line = std::min(origins.at(in.u2() - 1).line, last_line);
      bytes[at] = static_cast<char>(line / 256);
      bytes[at + 1] = static_cast<char>(line % 256);
    }
  }
  return bytes;
}

class RelocatedProgram final : public java::Program {
 public:
  RelocatedProgram(std::shared_ptr<const Program> compiled, const std::vector<vdm::JavaFile>& files,
                   const vdm::Spec& spec)
      : Program(*compiled), compiled_(std::move(compiled)) {
    sources.clear();
    user_classes.clear();
    for (const std::string& name : compiled_->user_classes) {
      const java::SourceFile* source = compiled_->find_source(name, "");
      const auto generated =
          source == nullptr ? files.end() : std::ranges::find(files, source->path, &vdm::JavaFile::name);
      const auto bytes = compiled_->find_class(name);
      if (generated == files.end() || !bytes) continue;
      if (name == main_class) {
        add(name, std::string(bytes->bytes), *source);
      } else if (const vdm::Class* origin = generated->origin; origin != nullptr && !origin->is_library) {
        const vdm::SourceFile& text = spec.files[origin->position.file];
        add(name, with_lines(bytes->bytes, generated->origins), {text.name, text.text});
      }
    }
  }

  [[nodiscard]] std::optional<java::ClassBytes> find_class(std::string_view name) const override {
    auto found = compiled_->find_class(name);
    if (!found || found->origin != java::Origin::user) return found;
    if (const auto own = classes_.find(name); own != classes_.end()) {
      found->bytes = own->second.bytes;
    } else {
      found->origin = java::Origin::library;
    }
    return found;
  }

  [[nodiscard]] std::optional<std::string_view> find_resource(std::string_view name) const override {
    return compiled_->find_resource(name);
  }

  [[nodiscard]] const java::SourceFile* find_source(std::string_view class_name,
                                                    std::string_view /*source_file*/) const override {
    const auto own = classes_.find(class_name);
    return own == classes_.end() ? nullptr : &sources[own->second.source];
  }

 private:
  struct OwnClass {
    std::string bytes;
    std::size_t source = 0;
  };

  void add(const std::string& name, std::string bytes, const java::SourceFile& source) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(sources, source.path, &java::SourceFile::path) - sources.begin());
    if (index == sources.size()) sources.push_back(source);
    classes_[name] = {std::move(bytes), index};
    user_classes.push_back(name);
  }

  std::shared_ptr<const Program> compiled_;
  std::map<std::string, OwnClass, std::less<>> classes_;
};

}  // namespace

std::shared_ptr<const java::Program> relocated(std::shared_ptr<const java::Program> compiled,
                                               const std::vector<vdm::JavaFile>& files, const vdm::Spec& spec) {
  return std::make_shared<RelocatedProgram>(std::move(compiled), files, spec);
}

}  // namespace hanrei::vdm_java

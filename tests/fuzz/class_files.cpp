#include "fuzz/class_files.hpp"

#include <fmt/format.h>

#include "notations/java/machine/native.hpp"
#include "notations/java/natives/natives.hpp"

namespace hanrei::fuzzing {
namespace {

// Starting the JDK takes as long as hundreds of inputs, so they share one, each under a name of its own.
constexpr std::size_t classes_in_a_runtime = 2000;

class GivenClasses final : public java::Program {
 public:
  explicit GivenClasses(const Budget& budget) {
    Diagnostics ignored;
    jdk_ = java::load_program({.needs_main = false}, budget, ignored);
    java_home = jdk_->java_home;
    java_version = jdk_->java_version;
  }

  [[nodiscard]] std::optional<java::ClassBytes> find_class(std::string_view name) const override {
    const auto found = classes.find(name);
    return found == classes.end() ? jdk_->find_class(name) : java::ClassBytes{found->second, java::Origin::user, name_};
  }
  [[nodiscard]] std::optional<std::string_view> find_resource(std::string_view name) const override {
    return jdk_->find_resource(name);
  }
  [[nodiscard]] const java::SourceFile* find_source(std::string_view /*type*/,
                                                    std::string_view /*file*/) const override {
    return nullptr;
  }

  std::map<std::string, std::string, std::less<>> classes;

 private:
  std::string name_ = "input";
  std::shared_ptr<const java::Program> jdk_;
};

struct SharedJdk {
  Budget budget;
  std::shared_ptr<GivenClasses> program = std::make_shared<GivenClasses>(budget);
  java::Runtime runtime{program, {}, java::jdk_natives(), budget};
};

// `old_name` is a view of a constant in `bytes`, which follows its length.
std::string renamed(std::string_view bytes, std::string_view old_name, std::string_view name) {
  const std::size_t start = old_name.data() - bytes.data();
  std::string result(bytes.substr(0, start - 2));
  result += {'\0', static_cast<char>(name.size())};
  return result.append(name).append(bytes.substr(start + old_name.size()));
}

// These are read only when a program asks, or a report does.
void read_attributes(const java::ClassFile& file) {
  static_cast<void>(file.annotations(file.attributes));
  for (const java::Member& field : file.fields) static_cast<void>(file.annotations(field.attributes));
  for (const java::Member& method : file.methods) {
    static_cast<void>(file.annotations(method.attributes));
    static_cast<void>(file.parameter_names(method));
    if (const auto code = file.bytecode(method)) static_cast<void>(file.variables(*code));
  }
}

// A call site is linked when it is first run.
void link_call_sites(java::Runtime& runtime, const java::Class& type) {
  if (!type.file) return;
  for (std::size_t index = 0; index < type.file->constants.size(); ++index) {
    if (type.file->constants[index].tag == java::Tag::invoke_dynamic)
      runtime.code_of(runtime.keep(link_call_site(runtime, type, *type.file, index)));
  }
}

}  // namespace

void load_class(std::string_view bytes) {
  static std::unique_ptr<SharedJdk> shared;
  if (!shared || shared->program->classes.size() == classes_in_a_runtime) shared = std::make_unique<SharedJdk>();
  try {
    const std::string name = fmt::format("Given{}", shared->program->classes.size());
    const java::ClassFile file = java::ClassFile::viewing(bytes);
    shared->program->classes[name] = renamed(bytes, file.name, name);
    read_attributes(file);
    link_call_sites(shared->runtime, shared->runtime.load(name));
  } catch (const java::DamagedClass& damage) {
    throw damage.in("input");
  } catch (const java::Unsupported& unsupported) {
    throw InputError({"input"}, unsupported.what);
  }
}

}  // namespace hanrei::fuzzing

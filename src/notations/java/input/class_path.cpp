#include "notations/java/input/class_path.hpp"

#include <fmt/format.h>

#include "notations/java/classfile/class_file.hpp"
#include "notations/java/input/patching.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {

bool stays_inside(std::string_view name) {
  return !name.empty() && !name.starts_with('/') && !contains(name, "..") && name.find('\0') == std::string_view::npos;
}

void ClassPath::add_class(const std::string& name, std::string bytes, const std::string& place) {
  files_.try_emplace(name + ".class", File{std::move(bytes), Origin::user, place});
}

std::vector<std::filesystem::path> ClassPath::paths() const {
  std::vector<std::filesystem::path> paths;
  paths.reserve(parts_.size());
  for (const auto& part : parts_) paths.emplace_back(part.first->path());
  return paths;
}

std::optional<ClassBytes> ClassPath::find_class(std::string_view name) const {
  const std::string file = std::string(name) + ".class";
  const std::scoped_lock lock(mutex_);
  if (const auto patch = find_built_in(fmt::format("{}{}.class", name, patch_suffix))) {
    const auto original = image_.find(file);
    if (!original) return std::nullopt;
    if (!files_.contains(file)) files_[file].bytes = patched(*original, *patch);
  } else if (const auto ours = find_built_in(file)) {
    if (!files_.contains(file)) files_[file].bytes = without_patch_names(*ours);
  } else if (const auto original = image_.find(file)) {
    return ClassBytes{*original, Origin::jdk, "the JDK"};
  }
  const File* found = find_file(file);
  if (found == nullptr) return std::nullopt;
  if (found->origin != Origin::jdk) refuse_newer(found->bytes, found->place);
  return ClassBytes{found->bytes, found->origin, found->place};
}

std::optional<std::string_view> ClassPath::find_resource(std::string_view name) const {
  const std::string file(name);
  const std::scoped_lock lock(mutex_);
  if (name == "lib/tzdb.dat" && !files_.contains(file)) files_[file].bytes = read_file(jdk_.home / file, largest_file);
  if (const auto original = image_.find(name)) return original;
  const File* found = find_file(file);
  return found != nullptr ? std::optional<std::string_view>(found->bytes) : std::nullopt;
}

const ClassPath::File* ClassPath::find_file(const std::string& name) const {
  if (const auto known = files_.find(name); known != files_.end()) return &known->second;
  if (!stays_inside(name)) return nullptr;
  File* found = nullptr;
  for (const auto& [container, origin] : parts_) {
    auto bytes = container->read(name);
    if (!bytes) continue;
    if (found != nullptr) {
      found->bytes += "\n" + *bytes;
      continue;
    }
    found = &(files_[name] = {std::move(*bytes), origin, container->place_of(name)});
    // Every jar may add providers of a service.
    if (!name.starts_with("META-INF/services/")) break;
  }
  return found;
}

void ClassPath::refuse_newer(std::string_view bytes, const std::string& place) const {
  if (bytes.size() < 8 || !bytes.starts_with("\xCA\xFE\xBA\xBE")) return;
  const int release = ByteReader(bytes.substr(6)).u2() - 44;
  if (release <= jdk_.version) return;
  throw InputError({place}, fmt::format("the class is for Java {}, and the JDK is {}", release, jdk_.version),
                   fmt::format("compile it with --release {}", jdk_.version));
}

}  // namespace hanrei::java::input

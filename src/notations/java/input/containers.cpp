#include "notations/java/input/containers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "support/diagnostic.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {

namespace {

using BuiltIns = std::unordered_map<std::string_view, std::string_view>;

// The build stores the files uncompressed, each after a header that gives its size, so they can be used in place.
BuiltIns index_built_ins() {
  BuiltIns files;
  for (const EmbeddedFile& jar : built_jars()) {
    for (std::string_view rest = jar.text; rest.starts_with("PK\3\4");) {
      const auto half = [&](std::size_t at) -> std::size_t {
        return static_cast<std::uint8_t>(rest[at]) + 256U * static_cast<std::uint8_t>(rest[at + 1]);
      };
      const std::size_t start = 30 + half(26) + half(28);
      const std::size_t size = half(18) + (half(20) << 16U);
      files.emplace(rest.substr(30, half(26)), rest.substr(start, size));
      rest.remove_prefix(start + size);
    }
  }
  return files;
}

}  // namespace

std::optional<std::string> Folder::read(const std::string& name) {
  const std::filesystem::path file = place_of(name);
  if (std::error_code absent; !is_regular_file(file, absent)) return std::nullopt;
  return read_file(file, largest_file);
}

std::string Folder::place_of(const std::string& name) const { return std::filesystem::path(path()) / name; }

Jar::Jar(const std::filesystem::path& file, int java_version) : Container(file), archive_(Archive::open(file)) {
  if (!archive_) throw InputError({file}, "the jar is damaged, or is not a jar", "build it again");
  manifest_ = Jar::read("META-INF/MANIFEST.MF").value_or("");
  manifest_ = replace_all(replace_all(manifest_, "\r\n", "\n"), "\n ", "");
  if (attribute("Multi-Release") == "true") newest_release_ = java_version;
}

std::optional<std::string> Jar::read(const std::string& name) {
  if (!archive_) return std::nullopt;
  std::optional<Archive::Entry> entry;
  for (int release = newest_release_; release >= 9 && !entry; --release) {
    entry = archive_->find(fmt::format("META-INF/versions/{}/{}", release, name));
  }
  if (!entry) entry = archive_->find(name);
  if (!entry) return std::nullopt;
  if (entry->size > largest_file) {
    throw InputError({path()}, fmt::format("{} is larger than the limit of {} MiB", name, largest_file >> 20U));
  }
  auto bytes = archive_->read(*entry);
  if (!bytes) throw InputError({path()}, "the jar is damaged at " + name, "build it again");
  return bytes;
}

std::vector<std::string> Jar::class_names() const {
  std::vector<std::string> names;
  for (const Archive::Entry& entry : archive_ ? archive_->entries() : std::vector<Archive::Entry>()) {
    if (entry.name.ends_with(".class") && !contains(entry.name, "-")) {  // not META-INF, nor module-info
      names.push_back(entry.name.substr(0, entry.name.rfind('.')));
    }
  }
  return names;
}

std::string Jar::attribute(std::string_view name) const {
  for (const std::string_view line : split(manifest_, '\n')) {
    const std::size_t colon = line.find(':');
    if (lower_ascii(line.substr(0, colon)) == lower_ascii(name)) return std::string(trim(line.substr(colon + 1)));
  }
  return {};
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return extension_of(path) == extension;
}

std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder, std::string_view extension) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  constexpr auto options = std::filesystem::directory_options::skip_permission_denied;
  for (std::filesystem::recursive_directory_iterator at(folder, options, error), end; at != end; at.increment(error)) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (has_extension(at->path(), extension) && at->path().stem() != "module-info" &&
               at->is_regular_file(error)) {
      files.push_back(at->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string_view tools_jar() { return text_of(built_jars(), "hanrei-verify.jar"); }

std::optional<std::string_view> find_built_in(std::string_view name) {
  static const BuiltIns files = index_built_ins();
  const auto found = files.find(name);
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace hanrei::java::input

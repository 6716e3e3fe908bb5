#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/archive.hpp"
#include "support/embedded.hpp"

namespace hanrei::java::input {

inline constexpr std::uint64_t largest_file = std::uint64_t{64} << 20U;

// Files by their path inside it, such as "a/B.class". One thread at a time.
class Container {
 public:
  explicit Container(std::string path) : path_(std::move(path)) {}
  virtual ~Container() = default;

  [[nodiscard]] const std::string& path() const { return path_; }
  // Throws InputError if the file is there, but damaged.
  virtual std::optional<std::string> read(const std::string& name) = 0;
  // Where the user would look for the file.
  [[nodiscard]] virtual std::string place_of(const std::string& name) const = 0;

 private:
  std::string path_;
};

class Folder : public Container {
 public:
  using Container::Container;

  std::optional<std::string> read(const std::string& name) override;
  [[nodiscard]] std::string place_of(const std::string& name) const override;
};

class Jar : public Container {
 public:
  // Throws InputError.
  Jar(const std::filesystem::path& file, int java_version);

  std::optional<std::string> read(const std::string& name) override;
  [[nodiscard]] std::string place_of(const std::string& name) const override { return path() + "!/" + name; }

  [[nodiscard]] std::vector<std::string> class_names() const;
  // Of the manifest; empty if it has none.
  [[nodiscard]] std::string attribute(std::string_view name) const;

 private:
  std::optional<Archive> archive_;
  std::string manifest_;
  int newest_release_ = 0;  // of a multi-release jar, that this JDK reads
};

// The files below a folder that have this extension, sorted. Hidden folders are passed over.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder, std::string_view extension);
bool has_extension(const std::filesystem::path& path, std::string_view extension);

// The jars that the build makes of ../tools and ../patches.
EmbeddedFiles built_jars();
std::string_view tools_jar();
// A file in one of them.
std::optional<std::string_view> find_built_in(std::string_view name);

}  // namespace hanrei::java::input

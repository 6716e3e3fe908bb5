#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace hanrei::java::input {

struct Jdk {
  std::filesystem::path home;
  int version = 0;      // 17
  std::string release;  // the file that tells this build from all others
};

// By JAVA_HOME, or else by PATH. Throws InputError if there is none, or if its version is not supported.
Jdk find_jdk();

// The JDK's lib/modules, mapped into memory.
class RuntimeImage {
 public:
  explicit RuntimeImage(const std::filesystem::path& file);
  RuntimeImage(const RuntimeImage&) = delete;
  RuntimeImage& operator=(const RuntimeImage&) = delete;
  ~RuntimeImage();

  // "java/lang/Object.class", in whichever module has it.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;

 private:
  [[nodiscard]] std::optional<std::string_view> find_path(std::string_view path) const;
  [[nodiscard]] std::string_view string_at(std::uint64_t offset) const;

  std::filesystem::path file_;
  std::string_view bytes_;
  std::string_view redirects_;
  std::string_view offsets_;
  std::string_view locations_;
  std::string_view strings_;
  std::string_view contents_;
};

}  // namespace hanrei::java::input

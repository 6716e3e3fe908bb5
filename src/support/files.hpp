#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace hanrei {

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

// All throw InputError.
std::string read_file(const std::filesystem::path& file, std::uint64_t most_bytes);
void refuse_to_overwrite(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);
// The file is replaced whole or not at all.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(const std::filesystem::path&)>& write_draft);
void write_file(const std::filesystem::path& file, std::string_view content);

struct TextFile {
  std::string name;
  std::string text;
};

// Makes the folder if need be, and leaves its other files alone. Nothing is written if one would overwrite an input.
void write_folder(const std::filesystem::path& folder, std::span<const TextFile> files,
                  std::span<const std::filesystem::path> inputs = {});

// A private folder that lasts as long as the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace hanrei

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct zip;

namespace hanrei {

// A zip file, for one thread at a time. Callers word the failures, since they know what the file was meant to be.
class Archive {
 public:
  struct Entry {
    std::string name;
    std::uint64_t size = 0;  // unpacked; the caller is to bound it before reading
    std::uint64_t index = 0;
  };

  // Nothing if it is no zip file. Throws InputError if the file is empty or cannot be read.
  static std::optional<Archive> open(const std::filesystem::path& file);

  [[nodiscard]] std::vector<Entry> entries() const;
  [[nodiscard]] std::optional<Entry> find(const std::string& name, bool in_any_case = false) const;
  // Nothing if it is damaged.
  std::optional<std::string> read(const Entry& entry);

 private:
  explicit Archive(zip* archive);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace hanrei

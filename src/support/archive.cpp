#include "support/archive.hpp"

#include <zip.h>

#include "support/diagnostic.hpp"

namespace hanrei {

Archive::Archive(zip* archive) : archive_(archive, zip_discard) {}

std::optional<Archive> Archive::open(const std::filesystem::path& file) {
  if (std::error_code ignored; std::filesystem::is_empty(file, ignored)) throw InputError({file}, "the file is empty");
  int code = 0;
  if (zip* archive = zip_open(file.c_str(), ZIP_RDONLY, &code)) return Archive(archive);
  if (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN) throw InputError({file}, "cannot read the file");
  return std::nullopt;
}

std::vector<Archive::Entry> Archive::entries() const {
  std::vector<Entry> entries;
  zip_stat_t status;
  while (zip_stat_index(archive_.get(), entries.size(), 0, &status) == 0)
    entries.push_back({status.name, status.size, status.index});
  return entries;
}

std::optional<Archive::Entry> Archive::find(const std::string& name, bool in_any_case) const {
  zip_stat_t status;
  if (zip_stat(archive_.get(), name.c_str(), in_any_case ? ZIP_FL_NOCASE : 0, &status) != 0) return std::nullopt;
  return Entry{status.name, status.size, status.index};
}

std::optional<std::string> Archive::read(const Entry& entry) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen_index(archive_.get(), entry.index, 0),
                                                                  zip_fclose);
  // The stated size may be a lie, so no more than that is ever read. Reading on to the end checks the checksum.
  std::string bytes(entry.size, '\0');
  char surplus = 0;
  if (!stream || zip_fread(stream.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(stream.get(), &surplus, 1) != 0)
    return std::nullopt;
  return bytes;
}

}  // namespace hanrei

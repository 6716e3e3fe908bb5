#include "support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "support/text.hpp"

namespace hanrei {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

// What is to become a file. Unless it is put in place, it goes with this object.
class Draft {
 public:
  explicit Draft(fs::path file) : file_(std::move(file)), target_(file_), path_(file_) {
    std::error_code absent;
    old_ = fs::status(file_, absent);
    if (fs::is_other(old_)) return;  // a device or a pipe must not be replaced by a file
    // Renaming would get past the protection of a read-only file.
    if (fs::exists(old_) && access(file_.c_str(), W_OK) != 0) refuse(last_error());
    if (fs::is_symlink(file_, absent)) target_ = fs::weakly_canonical(file_, absent);
    // The file's own name may be as long as a name can be.
    path_ = target_.parent_path() / fmt::format(".hanrei-{:x}-{}.tmp", hash_value(file_), getpid());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (std::error_code ignored; path_ != target_) fs::remove(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

  void write(std::string_view content) const {
    std::ofstream stream(path_, std::ios::binary);
    stream << content;
    stream.close();
    if (!stream) refuse(last_error());
  }

  void put_in_place() {
    if (path_ == target_) return;
    std::error_code error;
    if (fs::is_regular_file(old_)) fs::permissions(path_, old_.permissions(), error);
    fs::rename(path_, target_, error);
    if (error) refuse(error);
    path_ = target_;
  }

 private:
  [[noreturn]] void refuse(std::error_code error) const {
    throw InputError({file_}, "cannot write the file: " + error.message());
  }

  fs::path file_;
  fs::path target_;
  fs::path path_;
  fs::file_status old_;
};

}  // namespace

std::string extension_of(const std::filesystem::path& file) { return lower_ascii(file.extension().string()); }

std::string read_file(const fs::path& file, std::uint64_t most_bytes) {
  std::ifstream stream(file, std::ios::binary);
  std::string content;
  std::array<char, 1U << 16U> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  while (stream) {
    stream.read(buffer.data(), buffer.size());
    content.append(buffer.data(), stream.gcount());
    if (content.size() > most_bytes) {
      throw InputError({file}, fmt::format("the file is larger than the limit of {} MiB", most_bytes / mebibyte));
    }
  }
  if (!stream.eof()) throw InputError({file}, "cannot read the file: " + last_error().message());
  return content;
}

void refuse_to_overwrite(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(output, input, absent)) {
      throw InputError({output}, "the output would overwrite an input", "choose another path");
    }
  }
}

void replace_file(const fs::path& file, const std::function<void(const fs::path&)>& write_draft) {
  Draft draft(file);
  write_draft(draft.path());
  draft.put_in_place();
}

void write_file(const fs::path& file, std::string_view content) {
  Draft draft(file);
  draft.write(content);
  draft.put_in_place();
}

void write_folder(const fs::path& folder, std::span<const TextFile> files, std::span<const fs::path> inputs) {
  for (const TextFile& file : files) {
    const fs::path name = file.name;
    if (name.is_absolute() || std::ranges::count(name, "..") > 0)
      throw InputError({folder}, "'" + file.name + "' cannot be the name of a file in this folder");
    if (std::error_code absent; fs::exists(folder / name, absent)) refuse_to_overwrite(folder / name, inputs);
  }
  // None is replaced until all are written, so that a full disk leaves no mixture of old and new.
  std::map<std::string, Draft> drafts;
  for (const auto& [name, text] : files) {
    std::error_code error;
    fs::create_directories((folder / name).parent_path(), error);
    if (error) throw InputError({folder}, "cannot make the folder: " + error.message());
    drafts.try_emplace(name, folder / name).first->second.write(text);
  }
  for (auto& [name, draft] : drafts) draft.put_in_place();
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string pattern = fs::temp_directory_path(error) / "hanrei-XXXXXX";
  if (error || mkdtemp(pattern.data()) == nullptr)
    throw InputError({}, "cannot make a temporary folder", "set TMPDIR to a folder that may be written to");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace hanrei

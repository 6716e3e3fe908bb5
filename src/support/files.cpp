#include "support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace hanrei {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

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
  std::error_code error;
  if (fs::is_other(fs::status(file, error))) {  // a device or a pipe must not be replaced by a file
    write_draft(file);
    return;
  }
  const fs::path target = fs::is_symlink(file, error) ? fs::weakly_canonical(file, error) : file;
  const fs::path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  try {
    write_draft(draft);
    fs::rename(draft, target, error);
    if (error) throw InputError({file}, "cannot write the file: " + error.message());
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

void write_file(const fs::path& file, std::string_view content) {
  replace_file(file, [&](const fs::path& draft) {
    std::ofstream stream(draft, std::ios::binary);
    stream << content;
    stream.close();
    if (!stream) throw InputError({file}, "cannot write the file: " + last_error().message());
  });
}

void write_folder(const fs::path& folder, std::span<const TextFile> files, std::span<const fs::path> inputs) {
  for (const TextFile& file : files) {
    const fs::path name = file.name;
    if (name.is_absolute() || std::ranges::count(name, "..") > 0)
      throw InputError({folder}, "'" + file.name + "' cannot be the name of a file in this folder");
    if (std::error_code absent; fs::exists(folder / name, absent)) refuse_to_overwrite(folder / name, inputs);
  }
  for (const auto& [name, text] : files) {
    std::error_code error;
    fs::create_directories((folder / name).parent_path(), error);
    if (error) throw InputError({folder}, "cannot make the folder: " + error.message());
    write_file(folder / name, text);
  }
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

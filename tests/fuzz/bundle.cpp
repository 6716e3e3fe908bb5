#include "fuzz/bundle.hpp"

#include <algorithm>
#include <map>

#include "harness/workbook.hpp"

namespace hanrei::fuzzing {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_name = 80;

// Empty for a file that is in none.
std::string archive_of(const std::string& name) {
  const fs::path top = name.substr(0, name.find('/'));
  return contains(name, "/") && is_one_of(top.extension().string(), {".xlsx", ".zip", ".jar"}) ? top.string() : "";
}

bool is_file_name(const std::string& name, Words extensions) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || contains("._-$/", std::string(1, c)); };
  if (name.empty() || name.size() > longest_name || !std::ranges::all_of(name, is_plain)) return false;
  if (!contains(name, "/")) return is_one_of(fs::path(name).extension().string(), extensions);
  return is_one_of(fs::path(archive_of(name)).extension().string(), extensions);
}

}  // namespace

std::vector<TextFile> files_in_bundle(std::string_view input, std::string_view first_name, Words extensions) {
  std::vector<TextFile> files{{std::string(first_name), ""}};
  for (bool is_first = true; !input.empty(); is_first = false) {
    const std::string_view line = input.substr(0, std::min(input.find('\n'), input.size() - 1) + 1);
    input.remove_prefix(line.size());
    std::string_view name = trim(line);
    if (remove_prefix(name, {"-- "}) && remove_suffix(name, {" --"}) && is_file_name(std::string(name), extensions)) {
      if (is_first) files.clear();
      // The line end before a name belongs to it, since a class file may have nothing after its end.
      if (!is_first && !files.back().text.empty()) files.back().text.pop_back();
      files.push_back({std::string(name), ""});
    } else {
      files.back().text += line;
    }
  }
  return files;
}

std::vector<fs::path> write_bundle(std::span<const TextFile> files, const fs::path& folder) {
  std::vector<fs::path> paths;
  std::map<std::string, testing::Parts> archives;
  for (const auto& [name, text] : files) {
    const std::string archive = archive_of(name);
    const fs::path path = folder / (archive.empty() ? name : archive);
    if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    if (archive.empty()) {
      write_file(path, text);
    } else {
      archives[path][name.substr(archive.size() + 1)] = text;
    }
  }
  for (const auto& [path, parts] : archives) testing::write_zip(path, parts);
  return paths;
}

}  // namespace hanrei::fuzzing

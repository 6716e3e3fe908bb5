#include "notations/tables/containers/containers.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/lexing.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

namespace fs = std::filesystem;

enum class Container : std::uint8_t { workbook, markdown, separated, unknown };

Container container_of(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (is_one_of(extension, {".xlsx", ".xlsm"})) return Container::workbook;
  if (is_one_of(extension, {".md", ".markdown"})) return Container::markdown;
  return is_one_of(extension, {".csv", ".tsv"}) ? Container::separated : Container::unknown;
}

std::vector<fs::path> files_of_folder(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (container_of(entry.path()) == Container::separated && !is_hidden) files.push_back(entry.path());
  }
  if (error) throw InputError({folder}, "cannot read the folder: " + error.message());
  if (files.empty()) {
    throw InputError({folder}, "the folder has no .csv or .tsv files", "name a workbook or Markdown file itself");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool has_table_extension(const fs::path& file) { return container_of(file) != Container::unknown; }

std::vector<fs::path> table_files(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    std::ranges::copy(fs::is_directory(path, ignored) ? files_of_folder(path) : std::vector{path},
                      std::back_inserter(files));
  }
  return files;
}

void require_decoded(std::string_view text, const Place& place) {
  if (!contains(text, replacement_character)) return;
  throw InputError(place, not_in_encoding,
                   "name the file's encoding: --encoding cp932 for Japanese Excel, utf-16 for its \"Unicode text\"");
}

std::vector<Sheet> read_sheets(const fs::path& file, const ReadContext& context) {
  constexpr std::uint64_t largest_text = 32 * mebibyte;
  constexpr std::uint64_t memory_per_byte = 16;
  const Container container = container_of(file);
  if (container == Container::workbook) return read_workbook(file, context);
  const std::string bytes = read_file(file, largest_text);
  context.budget.require(bytes.size() * memory_per_byte);
  const std::string text = decode(bytes, context.encoding);
  if (trim(text).empty()) throw InputError({file, 1}, "the file is empty");
  if (container == Container::separated) return {read_csv(file, text)};
  return read_markdown(file, text, context);
}

}  // namespace hanrei::tables

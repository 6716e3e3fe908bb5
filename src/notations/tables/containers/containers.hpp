#pragma once

#include <filesystem>
#include <span>

#include "notations/tables/containers/sheet.hpp"
#include "support/budget.hpp"

namespace hanrei::tables {

// What every container's reader is given, and where it puts its warnings.
struct ReadContext {
  std::string encoding;
  const Budget& budget;
  Diagnostics& diagnostics;
};

bool has_table_extension(const std::filesystem::path& file);
// The files that these paths stand for: a folder gives its CSV and TSV files.
std::vector<std::filesystem::path> table_files(std::span<const std::filesystem::path> paths);
std::vector<Sheet> read_sheets(const std::filesystem::path& file, const ReadContext& context);

std::vector<Sheet> read_workbook(const std::filesystem::path& file, const ReadContext& context);
std::vector<Sheet> read_markdown(const std::filesystem::path& file, std::string_view text, const ReadContext& context);
Sheet read_csv(const std::filesystem::path& file, std::string_view text);

// Throws InputError if the text holds bytes that could not be decoded.
void require_decoded(std::string_view text, const Place& place);

}  // namespace hanrei::tables

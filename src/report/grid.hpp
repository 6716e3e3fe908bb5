#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace hanrei::report {

// A table of text, whose first row is its header.
struct Grid {
  using Row = std::vector<std::string>;

  std::string name;
  std::vector<Row> rows;
  std::string remark;  // Markdown has it above the table, and a workbook as a note on its first cell
};

// In each format, a cell is shown as the text that it is, and never run as a formula or read as markup.
std::string to_markdown(std::span<const Grid> grids);
// One under another, with the byte-order mark that Excel needs.
std::string to_csv(std::span<const Grid> grids);
// Throws InputError.
void write_workbook(std::span<const Grid> grids, const std::filesystem::path& file);

}  // namespace hanrei::report

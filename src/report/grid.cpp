#include "report/grid.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <pugixml.hpp>

#include "support/archive.hpp"
#include "support/diagnostic.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::report {
namespace {

// Brackets are harmless unless they make a link, and so are "<" and "_" unless they start a tag or emphasis.
std::string markdown_cell(const std::string& text) {
  std::vector<std::string> lines;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string line = printable(raw);
    std::string& out = lines.emplace_back();
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char next = i + 1 < line.size() ? line[i + 1] : ' ';
      const bool is_markup = contains("\\|`", line.substr(i, 1)) || (line[i] == ']' && next == '(') ||
                             (contains("<&*~", line.substr(i, 1)) && !contains(" =", {&next, 1})) ||
                             (line[i] == '_' && (i == 0 || !is_ascii_letter(line[i - 1])));
      if (is_markup) out += '\\';
      out += line[i];
    }
  }
  return fmt::format("{}", fmt::join(lines, "<br>"));
}

std::string csv_cell(std::string text) {
  if (!trim(text).empty() && contains("=+-@", trim(text).substr(0, 1)) && !parse_integer(text)) text.insert(0, "'");
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

lxw_error fill_sheet(const Grid& grid, lxw_workbook* book, lxw_format* header, lxw_format* body) {
  constexpr std::size_t widest_column = 48;
  constexpr std::size_t longest_text = 32'000;
  lxw_worksheet* sheet = workbook_add_worksheet(book, grid.name.c_str());
  if (sheet == nullptr) return LXW_ERROR_PARAMETER_VALIDATION;
  std::vector<std::size_t> widths(grid.rows.front().size());
  for (lxw_row_t row = 0; row < grid.rows.size(); ++row) {
    for (std::size_t column = 0; column < grid.rows[row].size(); ++column) {
      const std::string text = decode(grid.rows[row][column].substr(0, longest_text), "utf-8");
      for (const std::string_view line : split(text, '\n'))
        widths[column] = std::clamp(display_width(line), widths[column], widest_column);
      const lxw_error error = worksheet_write_string(sheet, row, column, text.c_str(), row == 0 ? header : body);
      if (error != LXW_NO_ERROR) return error;
    }
  }
  for (std::size_t column = 0; column < widths.size(); ++column)
    worksheet_set_column(sheet, column, column, static_cast<double>(widths[column] + 3), nullptr);
  worksheet_freeze_panes(sheet, 1, 1);
  return grid.remark.empty() ? LXW_NO_ERROR : worksheet_write_comment(sheet, 0, 0, grid.remark.c_str());
}

// Formatted as text, a cell stays so when it is edited to begin with "-" or "=".
lxw_format* add_text_format(lxw_workbook* book) {
  lxw_format* format = workbook_add_format(book);
  format_set_num_format(format, "@");
  format_set_text_wrap(format);
  format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
  format_set_border(format, LXW_BORDER_THIN);
  format_set_border_color(format, 0xBFBFBF);
  return format;
}

// libxlsxwriter writes each part to a temporary file first, and packs it even if the disk had no room for all of it.
bool has_whole_parts(const std::filesystem::path& workbook) {
  std::optional<Archive> archive = Archive::open(workbook);
  return archive && std::ranges::all_of(archive->entries(), [&](const Archive::Entry& entry) {
           std::optional<std::string> part = archive->read(entry);
           return part && pugi::xml_document().load_buffer_inplace(part->data(), part->size(), pugi::parse_minimal);
         });
}

}  // namespace

std::string to_markdown(std::span<const Grid> grids) {
  std::string out;
  for (const auto& [name, rows, remark] : grids) {
    out += fmt::format("{}## {}\n\n{}{}", out.empty() ? "" : "\n", markdown_cell(name), remark,
                       remark.empty() ? "" : "\n\n");
    for (const Grid::Row& row : rows) {
      for (const std::string& cell : row) out += "| " + markdown_cell(cell) + " ";
      out += "|\n";
      for (std::size_t i = 0; &row == &rows.front() && i <= row.size(); ++i) out += i < row.size() ? "| --- " : "|\n";
    }
  }
  return out;
}

std::string to_csv(std::span<const Grid> grids) {
  std::string out = "\uFEFF";
  for (const Grid& grid : grids) {
    if (&grid != &grids.front()) out += "\r\n";
    for (const Grid::Row& row : grid.rows) {
      for (const std::string& cell : row) out += csv_cell(cell) + (&cell == &row.back() ? "\r\n" : ",");
    }
  }
  return out;
}

void write_workbook(std::span<const Grid> grids, const std::filesystem::path& file) {
  replace_file(file, [&](const std::filesystem::path& draft) {
    lxw_workbook* book = workbook_new(draft.c_str());
    if (book == nullptr) throw std::bad_alloc();
    lxw_format* body = add_text_format(book);
    lxw_format* header = add_text_format(book);
    format_set_bold(header);
    format_set_bg_color(header, 0xDDE6F0);
    lxw_error error = LXW_NO_ERROR;
    for (const Grid& grid : grids) error = error != LXW_NO_ERROR ? error : fill_sheet(grid, book, header, body);
    const bool is_packed = workbook_close(book) == LXW_NO_ERROR;
    if (error != LXW_NO_ERROR)
      throw InputError({file}, fmt::format("cannot write the workbook: {}", lxw_strerror(error)));
    if (!is_packed || (is_regular_file(draft) && !has_whole_parts(draft)))
      throw InputError({file}, "cannot write the workbook", "its folder and /tmp must be writable, and have room");
  });
}

}  // namespace hanrei::report

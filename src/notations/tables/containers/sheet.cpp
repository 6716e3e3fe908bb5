#include "notations/tables/containers/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "support/sorting.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

int position_in(const std::vector<int>& numbers, int number) {
  return static_cast<int>(std::ranges::lower_bound(numbers, number) - numbers.begin());
}

}  // namespace

std::string address_text(Sheet::Address address) {
  return column_letters(address.column) + std::to_string(address.row);
}

Sheet::Sheet(std::string file, std::string_view name, std::vector<Entry> entries, const std::vector<Merge>& merges)
    : file_(std::move(file)),
      name_(single_line(normalize(name))),
      tab_(single_line(name)),
      entries_(std::move(entries)) {
  for (Entry& entry : entries_) entry.text = std::string(trim(normalize(entry.text)));
  std::erase_if(entries_, [](const Entry& entry) { return entry.text.empty(); });
  for (const Entry& entry : entries_) {
    row_numbers_.push_back(entry.address.row);
    column_numbers_.push_back(entry.address.column);
  }
  sort_unique(row_numbers_);
  sort_unique(column_numbers_);
  if (row_numbers_.size() * column_numbers_.size() > most_cells) {
    throw InputError(
        {file_, entries_[0].line, entries_[0].column, tab_ + "!" + address_text(entries_[0].address)},
        fmt::format("{} spans more than the limit of {} cells", quoted_text(name_), with_commas(most_cells)));
  }
  grid_.assign(row_numbers_.size() * column_numbers_.size(), -1);
  row_lines_.resize(row_numbers_.size());
  for (std::size_t i = entries_.size(); i-- > 0;) {
    const int row = position_in(row_numbers_, entries_[i].address.row);
    grid_[index(row, position_in(column_numbers_, entries_[i].address.column))] = static_cast<int>(i);
    row_lines_[row] = entries_[i].line;
  }
  for (const Merge& range : merges) merge(range);
}

void Sheet::merge(const Merge& range) {
  const int top = position_in(row_numbers_, range.first.row);
  const int left = position_in(column_numbers_, range.first.column);
  const int bottom = position_in(row_numbers_, range.last.row + 1);
  const int right = position_in(column_numbers_, range.last.column + 1);
  if (top >= bottom || left >= right || identity(top, left) < 0) return;
  const int origin = identity(top, left);
  for (int row = top; row < bottom; ++row) {
    for (int column = left; column < right; ++column) {
      int& cell = grid_[index(row, column)];
      if (cell == origin && (row != top || column != left)) return;  // merges overlap only in a damaged file
      cell = origin;
    }
  }
}

const std::string& Sheet::text(int row, int column) const {
  static const std::string blank;
  const int entry = identity(row, column);
  return entry < 0 ? blank : entries_[entry].text;
}

Place Sheet::place() const { return rows() == 0 || columns() == 0 ? Place{file_} : place(0, 0); }

Place Sheet::place(int row, int column) const {
  const int number = identity(row, column);
  const Entry blank{{row_numbers_[row], column_numbers_[column]}, {}, row_lines_[row]};
  const Entry& entry = number < 0 ? blank : entries_[number];
  return {file_, entry.line, entry.column, tab_ + "!" + address_text(entry.address)};
}

Text Sheet::take(int row, int column) const {
  Text cell{text(row, column), place(row, column)};
  if (cell.text.size() > longest_cell) {
    throw InputError(cell.place,
                     fmt::format("the cell is longer than the limit of {} bytes", with_commas(longest_cell)));
  }
  if (cell.text == uncalculated_formula) {
    throw InputError(cell.place, "the formula has no saved value", "open the workbook in Excel and save it");
  }
  if (is_one_of(cell.text,
                {"#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"})) {
    throw InputError(cell.place, "the cell holds the spreadsheet error " + cell.text,
                     "if it was meant as text, such as '-> Idle', type an apostrophe before it");
  }
  return cell;
}

Sheet Sheet::part(int first, int end, std::string name) const {
  Sheet result(file_, tab_, {});
  result.name_ = std::move(name);
  result.row_numbers_.assign(row_numbers_.begin() + first, row_numbers_.begin() + end);
  result.row_lines_.assign(row_lines_.begin() + first, row_lines_.begin() + end);
  std::vector<int> used;
  for (int column = 0; column < columns(); ++column) {
    int row = first;
    while (row < end && identity(row, column) < 0) ++row;
    if (row < end) used.push_back(column);
  }
  std::unordered_map<int, int> renumbered{{-1, -1}};
  for (int row = first; row < end; ++row) {
    for (const int column : used) {
      const auto [entry, is_new] = renumbered.try_emplace(identity(row, column), result.entries_.size());
      if (is_new) result.entries_.push_back(entries_[entry->first]);
      result.grid_.push_back(entry->second);
    }
  }
  for (const int column : used) result.column_numbers_.push_back(column_numbers_[column]);
  return result;
}

}  // namespace hanrei::tables

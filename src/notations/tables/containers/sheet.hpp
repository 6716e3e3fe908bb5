#pragma once

#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace hanrei::tables {

// A piece of the user's text, and where it stands.
struct Text {
  std::string text;
  Place place;
};

// A grid of text, whichever container it came from. Rows and columns with nothing in them are left out, so a table
// drawn over many narrow merged cells looks like any other. Text is NFKC-normalised and trimmed.
class Sheet {
 public:
  static constexpr std::size_t most_cells = 2'000'000;
  static constexpr std::size_t longest_cell = 65'536;

  // Rows and columns as the user sees them, counted from 1.
  struct Address {
    int row = 0;
    int column = 0;
  };
  struct Entry {
    Address address;
    std::string text;
    int line = 0;  // in a text file
    int column = 0;
  };
  struct Merge {
    Address first;
    Address last;
  };

  Sheet(std::string file, std::string_view name, std::vector<Entry> entries, const std::vector<Merge>& merges = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int rows() const { return static_cast<int>(row_numbers_.size()); }
  [[nodiscard]] int columns() const { return static_cast<int>(column_numbers_.size()); }
  // As the user sees them.
  [[nodiscard]] int row_number(int row) const { return row_numbers_[row]; }
  [[nodiscard]] int column_number(int column) const { return column_numbers_[column]; }
  // All cells of a merge have the same text and identity. A blank cell has the identity -1.
  [[nodiscard]] const std::string& text(int row, int column) const;
  [[nodiscard]] int identity(int row, int column) const { return grid_[index(row, column)]; }
  [[nodiscard]] bool gap_before_row(int row) const { return gap_before(row_numbers_, row); }
  [[nodiscard]] bool gap_before_column(int column) const { return gap_before(column_numbers_, column); }

  [[nodiscard]] Place place() const;
  [[nodiscard]] Place place(int row, int column) const;
  // For text that will be interpreted. Throws InputError if the cell could not be read.
  [[nodiscard]] Text take(int row, int column) const;

  // Rows [first, end) as a table of their own.
  [[nodiscard]] Sheet part(int first, int end, std::string name) const;

  // Text around the table, in a container that has any.
  std::vector<Text> remarks;
  // The container holds titles apart, so the first row is part of the table.
  bool has_no_margin = false;

 private:
  [[nodiscard]] std::size_t index(int row, int column) const {
    return (static_cast<std::size_t>(row) * column_numbers_.size()) + column;
  }
  static bool gap_before(const std::vector<int>& numbers, int at) {
    return at > 0 && numbers[at] > numbers[at - 1] + 1;
  }
  void merge(const Merge& range);

  std::string file_;
  std::string name_;
  std::string tab_;  // the name in cell addresses
  std::vector<Entry> entries_;
  std::vector<int> row_numbers_;
  std::vector<int> column_numbers_;
  std::vector<int> row_lines_;
  std::vector<int> grid_;
};

// What a workbook's reader puts in a cell whose value is not in the file.
inline constexpr std::string_view uncalculated_formula = "#NOVALUE!";

std::string address_text(Sheet::Address address);

}  // namespace hanrei::tables

#pragma once

#include <map>
#include <optional>

#include "notations/tables/containers/sheet.hpp"

namespace hanrei::tables {

enum class Reserved : std::uint8_t {
  machines,
  constants,
  variables,
  environment,
  properties,
  conflicts,
  glossary,
  actions,
  legend
};

// One row of a reserved table, by the English names of its columns.
class Record {
 public:
  // Blank if the table has no such column.
  [[nodiscard]] Text operator[](std::string_view column) const;
  // Throws InputError if it is blank.
  [[nodiscard]] Text required(std::string_view column) const;

  std::map<std::string, Text, std::less<>> cells;
  Place place;
};

std::optional<Reserved> reserved_by_name(std::string_view name);
// By its name, or else by its header: a misnamed table of properties must not be skipped as notes.
std::optional<Reserved> reserved_kind(const Sheet& sheet);
bool is_header_of(Reserved kind, const Sheet& sheet, int row);
std::vector<Record> read_records(Reserved kind, const Sheet& sheet, Diagnostics& diagnostics);

}  // namespace hanrei::tables

#pragma once

#include "notations/tables/design/symbols.hpp"
#include "notations/tables/layout/document.hpp"

namespace hanrei::tables {

struct Type {
  DomainRef domain;
  std::vector<std::uint32_t> dimensions;

  [[nodiscard]] std::size_t elements() const;
};

// "bool", "0..9", "red, green", "10, 100", and arrays of these such as "bool[4]".
Type read_type(const Text& text, const Scope& scope);

// `definitions` are the NAME=VALUE of -D, which replace the values in the table.
void declare_constants(std::span<const Record> records, std::span<const std::string> definitions, const Scope& scope);
void declare_variables(std::span<const Record> records, Design& design, Symbols& symbols);
void declare_environment(std::span<const Record> records, Design& design, Symbols& symbols);

}  // namespace hanrei::tables

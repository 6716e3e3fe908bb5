#include "notations/tables/semantics/original_tables.hpp"

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

engine::Listing::Table listed_table(const DrawnTable& drawn) {
  const Sheet& sheet = drawn.sheet;
  engine::Listing::Table table{.name = sheet.name(), .file = sheet.place().file, .is_machine = drawn.is_machine};
  for (int row = 0; row < sheet.rows(); ++row) table.row_names.push_back(std::to_string(sheet.row_number(row)));
  for (int column = 0; column < sheet.columns(); ++column)
    table.column_names.push_back(column_letters(sheet.column_number(column)));
  for (int row = 0; row < sheet.rows(); ++row) {
    for (int column = 0; column < sheet.columns(); ++column) {
      const auto is_same = [&](int other_row, int other_column) {
        return sheet.identity(row, column) >= 0 && other_row >= 0 && other_row < sheet.rows() && other_column >= 0 &&
               other_column < sheet.columns() && sheet.identity(other_row, other_column) == sheet.identity(row, column);
      };
      if (is_same(row - 1, column) || is_same(row, column - 1)) continue;
      auto& cell = table.cells.emplace_back(
          engine::Listing::Table::Cell{row, column, 1, 1, sheet.text(row, column), sheet.place(row, column).cell});
      while (is_same(row + cell.rows, column)) ++cell.rows;
      while (is_same(row, column + cell.columns)) ++cell.columns;
    }
  }
  return table;
}

class OriginalTables final : public engine::Original {
 public:
  OriginalTables(std::vector<DrawnTable> tables, std::shared_ptr<const TableModel> plain)
      : tables_(std::move(tables)), plain_(std::move(plain)) {}

  [[nodiscard]] engine::Listing listing() const override { return listing_of(tables_); }

  [[nodiscard]] std::vector<engine::Diagram> diagrams() const override {
    const System& system = plain_->system();
    std::vector<engine::Diagram> diagrams;
    for (const Machine& machine : system.design->machines) {
      engine::Diagram diagram{machine.name,
                              system.variables[machine.control].domain->names,
                              static_cast<std::uint32_t>((*machine.states)[machine.initial].first_leaf),
                              {},
                              machine.is_environment};
      for (const auto& [leaf, next_leaf, event, source, place] : system.arrows[diagrams.size()]) {
        const bool is_ignored = source == nullptr || source->outcome == Outcome::ignore;
        diagram.arrows.push_back(
            {{static_cast<std::uint32_t>(leaf)},
             static_cast<std::uint32_t>(next_leaf),
             machine.events[event].name + (source == nullptr ? "" : source->caption) + (is_ignored ? " / ignored" : ""),
             *place});
      }
      diagrams.push_back(std::move(diagram));
    }
    return diagrams;
  }

  [[nodiscard]] std::string evaluate(const std::string& expression, const engine::Model& /*model*/,
                                     engine::StateView state) const override {
    return plain_->value_of(expression, state);
  }

 private:
  std::vector<DrawnTable> tables_;
  std::shared_ptr<const TableModel> plain_;
};

}  // namespace

engine::Listing listing_of(std::span<const DrawnTable> tables) {
  engine::Listing listing;
  for (const DrawnTable& table : tables) listing.tables.push_back(listed_table(table));
  return listing;
}

std::shared_ptr<const engine::Original> original_of(std::vector<DrawnTable> tables,
                                                    std::shared_ptr<const TableModel> plain) {
  return std::make_shared<const OriginalTables>(std::move(tables), std::move(plain));
}

}  // namespace hanrei::tables

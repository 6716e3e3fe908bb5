#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// The user's text, to be shown with a run marked on it.
struct Listing {
  // A table as the user drew it, without its empty rows and columns. A step's Place::cell is the address of a cell.
  struct Table {
    struct Cell {
      int row = 0;  // positions in `row_names` and `column_names`
      int column = 0;
      int rows = 1;  // more if it is merged
      int columns = 1;
      std::string text;
      std::string address;  // "Heater!C4"
    };

    std::string name;
    std::string file;
    std::vector<std::string> row_names;
    std::vector<std::string> column_names;
    std::vector<Cell> cells;  // row by row; blank ones too
    bool is_machine = false;
  };

  // A step's Place::file is the name of one.
  struct File {
    std::string name;
    std::string text;
  };

  std::vector<Table> tables;
  std::vector<File> files;
};

// The states and transitions of one machine or kind of process. A Move is along one of its arrows.
struct Diagram {
  struct Arrow {
    std::vector<std::uint32_t> sources;
    std::uint32_t target = 0;
    std::string label;  // "event [guard] / action", or a statement
    Place place;
  };

  std::string name;
  std::vector<std::string> states;
  std::uint32_t initial = 0;
  std::vector<Arrow> arrows;
  bool is_environment = false;
  bool is_there_at_start = true;
};

// What the user wrote, for the tools that show a model or talk about it. `model` is a plain model of the same problem.
class Original {
 public:
  virtual ~Original() = default;

  [[nodiscard]] virtual Listing listing() const = 0;
  [[nodiscard]] virtual std::vector<Diagram> diagrams() const = 0;
  // The value of an expression, in the notation's own syntax. Throws InputError.
  [[nodiscard]] virtual std::string evaluate(const std::string& expression, const Model& model,
                                             StateView state) const = 0;
};

}  // namespace hanrei::engine

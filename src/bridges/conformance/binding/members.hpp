#pragma once

#include "bridges/conformance/binding/vocabulary.hpp"

// From the text of a cell to the members of classes. All throw InputError, with the candidates.
namespace hanrei::conformance {

// "Canvas.add", "shop.Canvas#add(Rectangle)"
const Method& method_named(const CodeBase& code, const Text& text);
// The class that such a text starts with. Null if it has only the method's name.
const Class* class_before_method(const CodeBase& code, const Text& text);
const Class& class_named(const CodeBase& code, const Text& text);

// "Canvas.shapes.size()", "Store.orders.get(1).status", "Board.cells[3]"
struct Path {
  struct Access {
    const Class* cast = nullptr;  // where the type was erased
    const Field* field = nullptr;
    const Method* getter = nullptr;
    std::vector<JavaValue> arguments;
    std::optional<std::int32_t> index;  // into an array; with none of these, its length
    std::string_view type;              // of what it gives
  };

  const Class* root = nullptr;
  std::vector<Access> accesses;

  [[nodiscard]] bool is_static() const;
  [[nodiscard]] std::string_view type() const { return accesses.back().type; }
};

// It must lead to something that can hold the domain's values.
Path path_named(const CodeBase& code, const Vocabulary& vocabulary, const Text& text, const Domain& domain);

}  // namespace hanrei::conformance

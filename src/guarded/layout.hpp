#pragma once

#include "guarded/expression.hpp"

namespace hanrei::guarded {

// Where each variable lies in a packed state. An element is stored as its distance from the least value, in just
// enough bits, and never across two words.
class Layout {
 public:
  struct Field {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    std::uint32_t bits = 0;
    std::uint32_t per_word = 0;  // elements; an array that needs several words starts each at shift 0

    [[nodiscard]] engine::Word mask() const { return (engine::Word{1} << bits) - 1; }
  };

  explicit Layout(std::span<const Variable> variables);

  [[nodiscard]] std::size_t bits() const { return bits_; }
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] const Field& field(std::uint32_t variable) const { return fields_[variable]; }

  [[nodiscard]] Integer read(engine::StateView state, const Variable& variable, std::size_t index) const;
  [[nodiscard]] bool agree(engine::StateView a, engine::StateView b, const Variable& variable,
                           std::size_t index) const {
    return read(a, variable, index) == read(b, variable, index);
  }
  void write(engine::State& state, const Variable& variable, std::size_t index, Integer value) const;

 private:
  void fill(std::span<const Variable> variables, std::uint32_t width);

  std::vector<Field> fields_;
  std::size_t bits_ = 0;
  std::size_t words_ = 1;
};

}  // namespace hanrei::guarded

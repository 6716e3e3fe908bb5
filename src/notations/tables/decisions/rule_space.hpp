#pragma once

#include "notations/tables/design/design.hpp"
#include "support/budget.hpp"

namespace hanrei::tables {

// The situations that the rules of one action tell apart. Tests that share a variable form a dimension, and the values
// that all its tests treat alike are one point on that. So conditions that exclude each other never meet, and each
// rule is a box: a set of points on each dimension.
class RuleSpace {
 public:
  // A bit for each point, with each dimension starting on a word of its own.
  using Box = std::vector<std::uint64_t>;

  RuleSpace(const Design& design, const RuleSet& set, const Budget& budget);

  [[nodiscard]] const Box& box_of(std::size_t rule) const { return boxes_[rule]; }
  [[nodiscard]] const Box& everything() const { return everything_; }
  // False if some values were only sampled: examples are real, but what has none may still occur.
  [[nodiscard]] bool is_exact() const { return is_exact_; }

  [[nodiscard]] bool meet(const Box& a, const Box& b) const;
  [[nodiscard]] static Box common(Box a, const Box& b);
  // A part of `within` that none of the boxes touches, as wide as it easily gets.
  [[nodiscard]] std::optional<Box> uncovered(const Box& within, std::span<const Box* const> boxes) const;
  // "count = 10, member = N", of the dimensions that the box restricts.
  [[nodiscard]] std::string example(const Box& box) const;

 private:
  struct Dimension {
    std::size_t first_word = 0;
    std::size_t end_word = 0;
    std::vector<std::string> examples;  // by point
  };

  // A box, with the dimensions that it restricts.
  struct Cover {
    const Box* box;
    std::vector<std::uint32_t> dimensions;
  };

  [[nodiscard]] static bool meet(const Box& a, const Box& b, const Dimension& dimension);
  [[nodiscard]] bool includes(const Box& outer, const Box& inner, const Dimension& dimension) const;
  bool narrow_to_gap(Box& region, std::span<const Cover* const> covers) const;

  const Budget& budget_;
  std::vector<Dimension> dimensions_;
  std::vector<Box> boxes_;
  Box everything_;
  bool is_exact_ = true;
};

}  // namespace hanrei::tables

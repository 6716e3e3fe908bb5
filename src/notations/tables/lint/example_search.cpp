#include "notations/tables/lint/example_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

constexpr std::uint64_t most_work = 1'000'000;  // parts of the expression, summed over the tries
constexpr std::uint64_t largest_full_range = 256;

// Unknowns get values as evaluation asks for them, so a test that fails early cuts off all that would follow it.
class ExampleSearch {
 public:
  ExampleSearch(const Design& design, const Expr& condition) : design_(design), condition_(condition) {
    for_each_part(condition, [&](const Expr& part) {
      if (const auto known = part.constant(); known && *known > -(Integer{1} << 32) && *known < Integer{1} << 32) {
        constants_.insert({*known - 1, *known, *known + 1});
      }
    });
  }

  std::optional<std::string> find() {
    for (std::uint64_t work = 0; work < most_work; work += condition_->size) {
      if (evaluate(condition_, [&](const guarded::Node& leaf, Integer element) {
            return value_of(leaf, element);
          }).value_or(0) != 0)
        return show();
      while (!unknowns_.empty() && ++unknowns_.back().position == unknowns_.back().values.size()) unknowns_.pop_back();
      if (unknowns_.empty()) break;
    }
    return std::nullopt;
  }

 private:
  struct Unknown {
    bool is_input;
    std::uint32_t id;
    Integer element;
    std::vector<Integer> values;
    std::size_t position = 0;
  };

  Integer value_of(const guarded::Node& leaf, Integer element) {
    const bool is_input = leaf.form == guarded::Form::local;
    for (const Unknown& unknown : unknowns_) {
      if (unknown.is_input == is_input && unknown.id == leaf.id && unknown.element == element)
        return unknown.values[unknown.position];
    }
    std::vector<Integer> values{leaf.range.min};
    if (leaf.range.size() <= largest_full_range) {
      while (values.back() < leaf.range.max) values.push_back(values.back() + 1);
    } else {
      values.insert(values.end(), constants_.upper_bound(leaf.range.min), constants_.lower_bound(leaf.range.max));
      values.push_back(leaf.range.max);
    }
    unknowns_.push_back({is_input, leaf.id, element, std::move(values)});
    return leaf.range.min;
  }

  [[nodiscard]] std::string show() const {
    std::vector<std::string> parts;
    for (const auto& [is_input, id, element, values, position] : unknowns_) {
      const Domain& domain = is_input ? *design_.inputs[id].domain : *design_.variables[id].domain;
      const std::string name =
          is_input ? design_.inputs[id].name
                   : element_name(design_.variables[id].name, design_.variables[id].dimensions, element);
      parts.push_back(fmt::format("{} = {}", name, domain.show(values[position])));
    }
    return listed(parts);
  }

  const Design& design_;
  const Expr& condition_;
  std::set<Integer> constants_;
  std::vector<Unknown> unknowns_;
};

}  // namespace

std::optional<std::string> find_example(const Design& design, const Expr& condition) {
  return ExampleSearch(design, condition).find();
}

}  // namespace hanrei::tables

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "guarded/expression.hpp"
#include "notations/tables/layout/state_tree.hpp"

namespace hanrei::tables {

using guarded::Expr;
using guarded::Integer;
using guarded::Interval;

// The values that something can take. A listed value is stored as its position in the list.
struct Domain {
  static constexpr std::size_t longest_list = 512;

  enum class Kind : std::uint8_t { boolean, range, numbers, names };

  Kind kind = Kind::range;
  Interval stored;
  std::vector<Integer> numbers;
  std::vector<std::string> names;
  std::shared_ptr<const StateTree> states;  // if the names are the leaves of a machine

  // The stored values that a name stands for: several, for a state with children.
  [[nodiscard]] std::optional<Interval> find(std::string_view name) const;
  [[nodiscard]] std::string show(Integer value) const;
  [[nodiscard]] std::string show() const;
};

using DomainRef = std::shared_ptr<const Domain>;

DomainRef boolean_domain();
DomainRef range_domain(Interval range);
DomainRef numbers_domain(std::vector<Integer> numbers);
DomainRef names_domain(std::vector<std::string> names, std::shared_ptr<const StateTree> states = {});

// `choices[index]`, for an index that is known to be in range.
Expr pick(const Expr& index, const std::function<Expr(Integer)>& choices);

}  // namespace hanrei::tables

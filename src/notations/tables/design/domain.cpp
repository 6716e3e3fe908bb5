#include "notations/tables/design/domain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

Expr pick_between(const Expr& index, Interval range, const std::function<Expr(Integer)>& choices) {
  if (range.min == range.max) return choices(range.min);
  const Integer middle = range.min + ((range.max - range.min) / 2);
  return conditional(less(index, middle + 1), pick_between(index, {range.min, middle}, choices),
                     pick_between(index, {middle + 1, range.max}, choices));
}

}  // namespace

std::optional<Interval> Domain::find(std::string_view name) const {
  if (states) {
    const auto state = states->find(name);
    if (!state) return std::nullopt;
    return Interval{static_cast<Integer>((*states)[*state].first_leaf),
                    static_cast<Integer>((*states)[*state].last_leaf)};
  }
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return Interval{found - names.begin(), found - names.begin()};
}

std::string Domain::show(Integer value) const {
  switch (kind) {
    case Kind::boolean: return value != 0 ? "true" : "false";
    case Kind::range: return std::to_string(value);
    case Kind::numbers: return std::to_string(numbers[value]);
    case Kind::names: break;
  }
  return names[value];
}

std::string Domain::show() const {
  switch (kind) {
    case Kind::boolean: return "bool";
    case Kind::range: return fmt::format("{}..{}", stored.min, stored.max);
    case Kind::numbers: return fmt::format("{}", fmt::join(numbers, ", "));
    case Kind::names: break;
  }
  return listed(names);
}

DomainRef boolean_domain() { return std::make_shared<Domain>(Domain{Domain::Kind::boolean, {0, 1}}); }

DomainRef range_domain(Interval range) { return std::make_shared<Domain>(Domain{Domain::Kind::range, range}); }

DomainRef numbers_domain(std::vector<Integer> numbers) {
  const Interval positions{0, std::ssize(numbers) - 1};
  return std::make_shared<Domain>(Domain{Domain::Kind::numbers, positions, std::move(numbers)});
}

DomainRef names_domain(std::vector<std::string> names, std::shared_ptr<const StateTree> states) {
  const Interval positions{0, std::ssize(names) - 1};
  return std::make_shared<Domain>(Domain{Domain::Kind::names, positions, {}, std::move(names), std::move(states)});
}

Expr pick(const Expr& index, const std::function<Expr(Integer)>& choices) {
  const Expr picked = pick_between(index, index->range, choices);
  // With one choice the index is not looked at, but it may still fail.
  return index->may_fail && index->range.size() == 1 ? (index * 0) + picked : picked;
}

}  // namespace hanrei::tables

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "notations/csp/evaluation/evaluator.hpp"
#include "support/text.hpp"
#include "values/collections.hpp"

namespace hanrei::csp {
namespace {

constexpr std::size_t largest_listed_set = std::size_t{1} << 24U;

}  // namespace

void Sets::refuse_to_list(Value set, bool is_infinite) {
  evaluator_.fail<Unlistable>(
      fmt::format("the members of {} are needed here, but it {}", evaluator_.show(set, 80),
                  is_infinite ? "is infinite" : "has more than " + with_commas(largest_listed_set)),
      "use a smaller set, as in c?x:{0..9}");
}

Value Sets::listed(Value set) {
  if (checked(set).is(Kind::set)) return set;
  Value& result = evaluator_.result_of(set);
  if (result.is(own::under_way)) refuse_to_list(set, true);
  if (!result.is(own::unknown)) return result;
  result = {own::under_way, 0};
  try {
    return result = of(enumerate(set));
  } catch (...) {
    result = {own::unknown, 0};
    throw;
  }
}

void Sets::for_each_combination(Values sets, const std::function<void(Values)>& visit) {
  std::vector<Value> chosen;
  const std::function<void()> extend = [&] {
    if (chosen.size() == sets.size()) {
      visit(chosen);
      return;
    }
    for (const Value member : members(sets[chosen.size()])) {
      chosen.push_back(member);
      extend();
      chosen.pop_back();
    }
  };
  extend();
}

// The subsets of a set, or the maps from it: each member in turn is added to all that have been made so far.
std::vector<Value> Sets::enumerate_parts(Value set) {
  const Values parts = store_.items(set);
  const bool are_maps = has_form(set, Form::maps);
  const std::size_t choices = 1 + (are_maps ? members(parts[1]).size() : 1);
  if (std::pow(choices, members(parts[0]).size()) > largest_listed_set) refuse_to_list(set, false);
  std::vector<Value> all{store_.make(are_maps ? Kind::map : Kind::set, {})};
  for (const Value& member : members(parts[0])) {
    for (std::size_t i = all.size(); i-- > 0;) {
      for (const Value value : are_maps ? members(parts[1]) : Values(&member, 1)) {
        std::vector<Value> items(store_.items(all[i]).begin(), store_.items(all[i]).end());
        if (are_maps) items.push_back(member);
        items.push_back(value);
        all.push_back(store_.make(all[i].kind(), items));
      }
    }
  }
  return all;
}

std::vector<Value> Sets::enumerate(Value set) {
  const Values parts = store_.items(set);
  const auto form = static_cast<Form>(store_.tag(set));
  const bool has_exact_bound = form < Form::either && (form != Form::starting || parts[0].is(Kind::symbol));
  if (has_exact_bound && bound(set) > largest_listed_set && (std::isfinite(bound(set)) || form <= Form::everything))
    refuse_to_list(set, !std::isfinite(bound(set)));
  std::vector<Value> all;
  const auto add = [&](Value member) {
    if (all.size() == largest_listed_set) refuse_to_list(set, false);
    all.push_back(member);
  };
  std::vector<Value> items;
  switch (form) {
    case Form::range:
      for (std::int64_t number = parts[0].number(); number <= parts[1].number(); ++number) add(values::integer(number));
      break;
    case Form::starting:
      std::ranges::copy(store_.atoms(parts[0]), std::back_inserter(items));
      complete_in(factors(set), items, [&] { add(evaluator_.joined(items)); });
      break;
    case Form::dotted:
      for_each_combination(parts, [&](Values chosen) {
        items.clear();
        for (const Value& part : chosen) std::ranges::copy(store_.atoms(part), std::back_inserter(items));
        add(evaluator_.joined(items));
      });
      break;
    case Form::tuples:
      for_each_combination(parts, [&](Values chosen) { add(store_.make(Kind::tuple, chosen)); });
      break;
    case Form::subsets:
    case Form::maps: return enumerate_parts(set);
    case Form::either:
      for (const Value part : parts) std::ranges::for_each(members(part), add);
      break;
    case Form::both:
    case Form::without:
      std::ranges::copy_if(members(parts[0]), std::back_inserter(all),
                           [&](Value member) { return contains(set, member); });
      break;
    default:
      if (!is_empty(parts[0])) refuse_to_list(set, true);
      add(store_.make(Kind::sequence, {}));
  }
  return all;
}

Values Sets::next_fields(Values start) { return next_in_product(factors(starting(start[0])), start.subspan(1)); }

void Sets::complete(std::vector<Value>& atoms, const std::function<void()>& visit) {
  complete_in(factors(starting(atoms[0])), atoms, visit);
}

void Sets::complete_in(Values factors, std::vector<Value>& atoms, const std::function<void()>& visit) {
  const std::size_t known = atoms.size();
  if (evaluator_.end_of_values(atoms, 0) <= known) {
    if (product_contains(factors, Values(atoms).subspan(1))) visit();
    return;
  }
  for (const Value& field : next_in_product(factors, Values(atoms).subspan(1))) {
    std::ranges::copy(store_.atoms(field), std::back_inserter(atoms));
    evaluator_.end_of_values(atoms, 0) <= atoms.size() ? visit() : complete_in(factors, atoms, visit);
    atoms.resize(known);
  }
}

Values Sets::next_in_product(Values factors, Values start) {
  for (const Value factor : factors) {
    const std::size_t end = evaluator_.end_of_values(start, 0, width(factor));
    if (end > start.size()) return next_in(factor, start);
    if (!contains(factor, evaluator_.joined(start.first(end)))) break;
    start = start.subspan(end);
  }
  return {};
}

// The values that follow `start` in the members that begin with it.
Values Sets::next_in(Value set, Values start) {
  if (start.empty() && width(set) == 1) return members(set);
  if (has_form(set, Form::dotted)) return next_in_product(store_.items(set), start);
  if (has_form(set, Form::starting) && store_.items(set)[0].is(Kind::symbol))
    return store_.items(set)[0] == start[0] ? next_in_product(factors(set), start.subspan(1)) : Values();
  std::vector<Value> key{set};
  std::ranges::copy(start, std::back_inserter(key));
  Value& result = evaluator_.result_of(store_.make(own::unknown, key, 0, values::Finality::final));
  if (!result.is(own::unknown)) return store_.items(result);
  std::vector<Value> fields;
  if (has_form(set, Form::either)) {
    for (const Value part : store_.items(set)) std::ranges::copy(next_in(part, start), std::back_inserter(fields));
  } else {
    for (const Value& member : members(set)) {
      const Values atoms = store_.atoms(member);
      if (atoms.size() <= start.size() || !std::ranges::equal(atoms.first(start.size()), start)) continue;
      const std::size_t end = std::min(evaluator_.end_of_values(atoms, start.size()), atoms.size());
      fields.push_back(evaluator_.joined(atoms.first(end).subspan(start.size())));
    }
  }
  return store_.items(result = of(std::move(fields)));
}

}  // namespace hanrei::csp

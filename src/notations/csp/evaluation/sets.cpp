#include "notations/csp/evaluation/sets.hpp"

#include <algorithm>
#include <cmath>

#include "notations/csp/evaluation/evaluator.hpp"
#include "values/collections.hpp"

namespace hanrei::csp {
namespace {

// Sets up to this size are listed when they are combined.
constexpr double small_set = 4096;

bool begins_with(Values atoms, Values start) {
  return atoms.size() >= start.size() && std::ranges::equal(atoms.first(start.size()), start);
}

}  // namespace

Value Sets::describe(Form form, Values items) {
  return store_.make(own::described, items, static_cast<std::uint32_t>(form), values::Finality::provisional);
}

Value Sets::of(std::vector<Value> members) { return make_set(store_, std::move(members)); }

Value Sets::checked(Value set) { return set.is(own::described) ? set : evaluator_.checked(set, Kind::set); }

Value Sets::range(std::int64_t least, std::int64_t greatest) {
  if (least > greatest) return of({});
  const Value set = describe(Form::range, {values::integer(least), values::integer(greatest)});
  return static_cast<double>(greatest - least) < small_set ? listed(set) : set;
}

Value Sets::starting(Value start, const Expr* clause) {
  const Definition& symbol =
      evaluator_.program.definitions[evaluator_.checked(store_.atoms(start)[0], Kind::symbol).number()];
  const Expr& fields = clause != nullptr && (*clause)[0].op != Op::nothing ? (*clause)[0] : symbol.clauses[0];
  return describe(Form::starting, {start, values::integer(fields.id)});
}

Value Sets::from_type(Value sets) {
  sets = evaluator_.force(sets);
  if (!sets.is(Kind::compound) && !sets.is(Kind::tuple)) return checked(sets);
  std::vector<Value> parts;
  for (const Value item : store_.items(sets)) {
    const Value part = from_type(item);
    const bool is_opened = sets.is(Kind::compound) && has_form(part, Form::dotted);
    std::ranges::copy(is_opened ? store_.items(part) : Values(&part, 1), std::back_inserter(parts));
  }
  return describe(sets.is(Kind::tuple) ? Form::tuples : Form::dotted, parts);
}

// The sets whose product follows the symbol.
Values Sets::factors(Value starting) {
  const Values items = store_.items(starting);
  const Expr& fields = *evaluator_.program.expressions[items[1].number()];
  if (fields.op == Op::nothing) return {};
  factors_.resize(evaluator_.program.expressions.size());
  if (const auto& known = factors_[fields.id]) return *known;
  const Value product = from_type(store_.make(own::thunk, {}, fields.id, values::Finality::provisional));
  std::vector<Value> all{product};
  if (has_form(product, Form::dotted)) all.assign(store_.items(product).begin(), store_.items(product).end());
  // A subtype's clause may leave out the last fields.
  const Value symbol = store_.atoms(items[0])[0];
  if (&fields != evaluator_.program.definitions[symbol.number()].clauses.data()) {
    std::size_t given = width(product);
    for (const Value declared : factors(this->starting(symbol))) {
      if (given == 0) all.push_back(declared);
      given -= std::min(given, width(declared));
    }
  }
  return factors_[fields.id].emplace(store_.items(describe(Form::dotted, all)));
}

// How many fields each member fills.
std::size_t Sets::width(Value set) {
  const Values items = store_.items(set);
  std::size_t count = 0;
  if (set.is(Kind::set) && !items.empty()) {
    const Values atoms = store_.atoms(items[0]);
    for (std::size_t at = 0; at < atoms.size(); at = evaluator_.end_of_values(atoms, at)) ++count;
  } else if (has_form(set, Form::dotted)) {
    for (const Value factor : items) count += width(factor);
  } else if (set.is(own::described) && static_cast<Form>(store_.tag(set)) >= Form::either && !items.empty()) {
    count = width(items[0]);
  }
  return std::max<std::size_t>(count, 1);
}

Value Sets::unite(Values sets) {
  if (sets.size() == 1) return checked(sets[0]);
  std::vector<Value> described;
  std::vector<Value> listed_ones;
  for (const Value& set : sets) {
    for (const Value part : has_form(checked(set), Form::either) ? store_.items(set) : Values(&set, 1)) {
      const bool stays = part.is(own::described) && bound(part) > small_set;
      (stays ? described : listed_ones).push_back(stays ? part : listed(part));
    }
  }
  std::vector<Value> all;
  if (listed_ones.size() != 2) {
    for (const Value part : listed_ones) std::ranges::copy(store_.items(part), std::back_inserter(all));
  }
  const Value finite = listed_ones.size() == 2 ? set_union(store_, listed_ones[0], listed_ones[1]) : of(std::move(all));
  const Values distinct = store_.items(of(std::move(described)));
  std::vector<Value> parts;
  const auto add_unless_covered = [&](Value part) {
    const auto covers = [&](Value other) {
      return other != part && has_form(other, Form::range) &&
             (!part.is(own::described) || has_form(part, Form::range)) && is_subset(part, other);
    };
    if (!has_form(distinct[0], Form::range) || std::ranges::none_of(distinct, covers)) parts.push_back(part);
  };
  if (distinct.empty()) return finite;
  std::ranges::for_each(distinct, add_unless_covered);
  if (!store_.items(finite).empty()) add_unless_covered(finite);
  return parts.size() == 1 ? parts[0] : describe(Form::either, parts);
}

Value Sets::intersect(Value left, Value right) {
  if (has_form(left, Form::range) && has_form(right, Form::range)) {
    const Values ours = store_.items(left);
    const Values theirs = store_.items(right);
    return range(std::max(ours[0].number(), theirs[0].number()), std::min(ours[1].number(), theirs[1].number()));
  }
  if (bound(right) < bound(left)) std::swap(left, right);
  if (left.is(own::described) && bound(left) > small_set) return describe(Form::both, {left, right});
  std::vector<Value> common;
  std::ranges::copy_if(members(left), std::back_inserter(common),
                       [&](Value member) { return contains(right, member); });
  return store_.make(Kind::set, common);
}

Value Sets::subtract(Value left, Value right) {
  if (has_form(left, Form::range)) {
    std::int64_t least = store_.items(left)[0].number();
    const std::int64_t greatest = store_.items(left)[1].number();
    if (has_form(right, Form::range) && store_.items(right)[0].number() <= least) {
      const std::int64_t last_gone = store_.items(right)[1].number();
      return range(std::max(least, last_gone + 1), greatest);
    }
    if (right.is(Kind::set)) {
      while (contains(right, values::integer(least))) ++least;
      left = range(least, greatest);
      if (store_.items(right).empty() || store_.items(right).back().number() < least) return left;
    }
  }
  if (checked(left).is(own::described) && bound(left) > small_set)
    return describe(Form::without, {left, checked(right)});
  std::vector<Value> kept;
  std::ranges::copy_if(members(left), std::back_inserter(kept), [&](Value member) { return !contains(right, member); });
  return store_.make(Kind::set, kept);
}

bool Sets::product_contains(Values factors, Values atoms) {
  for (const Value factor : factors) {
    const std::size_t end = evaluator_.end_of_values(atoms, 0, width(factor));
    if (end > atoms.size() || !contains(factor, evaluator_.joined(atoms.first(end)))) return false;
    atoms = atoms.subspan(end);
  }
  return atoms.empty();
}

bool Sets::contains(Value set, Value member) {
  if (checked(set).is(Kind::set)) {
    if (is_member(store_, member, set)) return true;
    return member.is_provisional() &&
           std::ranges::any_of(store_.items(set), [&](Value other) { return evaluator_.equal(member, other); });
  }
  const Values parts = store_.items(set);
  const auto is_in = [&](Value part) { return contains(part, member); };
  switch (static_cast<Form>(store_.tag(set))) {
    case Form::range: return parts[0].number() <= member.number() && member.number() <= parts[1].number();
    case Form::everything: return true;
    case Form::starting:
      return begins_with(store_.atoms(member), store_.atoms(parts[0])) &&
             product_contains(factors(set), store_.atoms(member).subspan(1));
    case Form::dotted: return product_contains(parts, store_.atoms(member));
    case Form::tuples:
      return std::ranges::equal(parts, store_.items(evaluator_.checked(member, Kind::tuple)),
                                [&](Value part, Value item) { return contains(part, item); });
    case Form::subsets: return is_subset(member, parts[0]);
    case Form::sequences:
      return std::ranges::all_of(evaluator_.list(member), [&](Value item) { return contains(parts[0], item); });
    case Form::maps:
      return std::ranges::all_of(entries_of(store_, evaluator_.checked(member, Kind::map)), [&](const auto& entry) {
        return contains(parts[0], entry.first) && contains(parts[1], entry.second);
      });
    case Form::either: return std::ranges::any_of(parts, is_in);
    case Form::both: return std::ranges::all_of(parts, is_in);
    case Form::without: break;
  }
  return is_in(parts[0]) && !is_in(parts[1]);
}

bool Sets::is_subset(Value left, Value right) {
  if (checked(left) == checked(right) || has_form(right, Form::everything)) return true;
  const Values parts = store_.items(left);
  if (has_form(left, Form::either))
    return std::ranges::all_of(parts, [&](Value part) { return is_subset(part, right); });
  if (has_form(right, Form::either) && std::ranges::count(store_.items(right), left) > 0) return true;
  if (has_form(left, Form::range)) {
    if (!contains(right, parts[0]) || !contains(right, parts[1])) return false;
    if (has_form(right, Form::range)) return true;
  }
  return std::ranges::all_of(members(left), [&](Value member) { return contains(right, member); });
}

std::int64_t Sets::count(Value set) {
  if (has_form(set, Form::range) && std::isfinite(bound(set)))
    return store_.items(set)[1].number() - store_.items(set)[0].number() + 1;
  return std::ssize(members(set));
}

bool Sets::is_empty(Value set) {
  if (checked(set).is(Kind::set)) return store_.items(set).empty();
  const auto is_none = [&](Value part) { return is_empty(part); };
  switch (static_cast<Form>(store_.tag(set))) {
    case Form::dotted:
    case Form::tuples: return std::ranges::any_of(store_.items(set), is_none);
    case Form::either: return std::ranges::all_of(store_.items(set), is_none);
    case Form::starting:
    case Form::both:
    case Form::without: return members(set).empty();
    default: return false;
  }
}

double Sets::bound(Value set) {
  if (checked(set).is(Kind::set)) return static_cast<double>(store_.items(set).size());
  // A recursive datatype meets itself as infinite.
  const auto [known, is_new] = bounds_.try_emplace(set, HUGE_VAL);
  if (!is_new) return known->second;
  try {
    const double computed = compute_bound(set);
    return bounds_[set] = std::isnan(computed) ? HUGE_VAL : computed;
  } catch (const Circular&) {
    bounds_.erase(set);  // its fields are being worked out, and may not need it listed
    return HUGE_VAL;
  }
}

double Sets::compute_bound(Value set) {
  const Values parts = store_.items(set);
  double size = 1;
  switch (static_cast<Form>(store_.tag(set))) {
    case Form::range:
      if (parts[0].number() == -Value::largest_integer || parts[1].number() == Value::largest_integer) return HUGE_VAL;
      return static_cast<double>(parts[1].number() - parts[0].number() + 1);
    case Form::everything: return HUGE_VAL;
    case Form::sequences: return bound(parts[0]) == 0 ? 1 : HUGE_VAL;
    case Form::subsets: return std::pow(2, bound(parts[0]));
    case Form::maps: return std::pow(bound(parts[1]) + 1, bound(parts[0]));
    case Form::both: return std::min(bound(parts[0]), bound(parts[1]));
    case Form::without: return bound(parts[0]);
    case Form::either:
      for (const Value part : parts) size += bound(part);
      return size - 1;
    case Form::starting: {
      const Values start = store_.atoms(parts[0]);
      std::size_t end = 1;
      for (const Value factor : factors(set)) {
        end = evaluator_.end_of_values(start, end, width(factor));
        if (end > start.size()) size *= bound(factor);
      }
      return size;
    }
    default:
      for (const Value part : parts) size *= bound(part);
      return size;
  }
}

}  // namespace hanrei::csp

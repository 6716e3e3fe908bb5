#include "notations/vdm/runtime/collections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr ValueOrder comes_before;

std::size_t first_not_before(Values sorted, const Value& wanted) {
  if (sorted.empty()) return 0;
  const Value* first = sorted.data();
  for (std::size_t count = sorted.size(); count > 1;) {
    const std::size_t half = count / 2;
    const Value& middle = first[half - 1];
    const bool is_before =
        ((middle.word() | wanted.word()) & 0xFF) == 0 ? middle.word() < wanted.word() : comes_before(middle, wanted);
    first += is_before ? half : 0;
    count -= half;
  }
  return first - sorted.data() + (comes_before(*first, wanted) ? 1 : 0);
}

void insert_at(Value* items, std::size_t size, std::size_t at, Value item) {
  std::memmove(static_cast<void*>(items + at + 1), static_cast<const void*>(items + at), (size - at) * sizeof(Value));
  new (items + at) Value(std::move(item));
}

void copy_element(Cell& to, const Value& from, std::size_t index) {
  if (from.is(Tag::map)) {
    add_entry(to, from[index], from.map_values()[index]);
  } else {
    add_item(to, from[index]);
  }
}

template <typename Keeps>
Value filtered(const Value& collection, const Keeps& keeps) {
  Value part = make_cell(collection.tag(), collection.size());
  for (std::size_t i = 0; i < collection.size(); ++i) {
    if (keeps(i)) copy_element(part.cell(), collection, i);
  }
  part.cell().passed = bare_type(collection);
  return part;
}

// The members or entries whose keys are in a set, or those whose keys are not.
Value restricted(const Value& collection, const Value& keys, bool is_inside) {
  expect(keys, Tag::set);
  if (keys.size() > 8 * collection.size())
    return filtered(collection, [&](std::size_t i) { return (position_in(keys, collection[i]) >= 0) == is_inside; });
  std::size_t at = 0;
  return filtered(collection, [&](std::size_t i) {
    int order = 1;
    while (at < keys.size() && (order = compare(keys[at], collection[i])) < 0) ++at;
    return (order == 0) == is_inside;
  });
}

[[noreturn]] void fail_as_clash(const Value& key, const Value& first, const Value& second) {
  fail(fmt::format("the key {} would map to both {} and {}", brief(key), brief(first), brief(second)));
}

void join_one(Value& left, const Value& right, std::size_t index, bool may_clash) {
  const std::size_t at = first_not_before(left.items(), right[index]);
  if (at == left.size() || compare(left[at], right[index]) != 0) {
    Cell& cell = make_own(left, 1);
    if (left.is(Tag::map)) insert_at(cell.items + cell.capacity, cell.size, at, right.map_values()[index]);
    insert_at(cell.items, cell.size++, at, right[index]);
  } else if (left.is(Tag::map) && may_clash) {
    const Cell& cell = make_own(left);
    cell.items[cell.capacity + at] = right.map_values()[index];
  } else if (left.is(Tag::map) && compare(left.map_values()[at], right.map_values()[index]) != 0) {
    fail_as_clash(left[at], left.map_values()[at], right.map_values()[index]);
  }
}

// Of two sets or two maps. Where keys may clash, the right one wins.
Value joined(Value left, const Value& right, bool may_clash) {
  if (left.size() == 0) return right;
  if (right.size() <= 4) {
    for (std::size_t i = 0; i < right.size(); ++i) join_one(left, right, i, may_clash);
    return left;
  }
  Value both = make_cell(left.tag(), left.size() + right.size());
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < left.size() || j < right.size()) {
    const int order = i == left.size() ? 1 : j == right.size() ? -1 : compare(left[i], right[j]);
    if (order == 0 && left.is(Tag::map) && !may_clash && compare(left.map_values()[i], right.map_values()[j]) != 0)
      fail_as_clash(left[i], left.map_values()[i], right.map_values()[j]);
    if (order < 0) {
      copy_element(both.cell(), left, i++);
    } else {
      copy_element(both.cell(), right, j++);
      if (order == 0) ++i;
    }
  }
  return both;
}

Value flattened(const Value& lists, Tag tag) {
  std::size_t size = 0;
  for (const Value& list : lists.items()) size += expect(list, tag).size();
  Value all = make_cell(Tag::sequence, tag == Tag::map ? 2 * size : size);
  for (const Value& list : lists.items()) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      add_item(all.cell(), list[i]);
      if (tag == Tag::map) add_item(all.cell(), list.map_values()[i]);
    }
  }
  return all;
}

void add_subsets(Cell& subsets, const Value& set, std::vector<Value>& chosen, std::size_t from) {
  add_item(subsets, make_list(Tag::set, chosen));
  for (std::size_t i = from; i < set.size(); ++i) {
    chosen.push_back(set[i]);
    add_subsets(subsets, set, chosen, i + 1);
    chosen.pop_back();
  }
}

std::size_t sequence_position(const Value& sequence, const Value& index) {
  const std::int64_t number = clamped_integer(index);
  if (number < 1 || std::cmp_greater(number, sequence.size()))
    fail(fmt::format("there is no element {} in a sequence of length {}", brief(index), sequence.size()));
  return number - 1;
}

}  // namespace

const Value& expect(const Value& value, Tag tag) {
  if (value.is(tag)) return value;  // NOLINT(bugprone-return-const-ref-from-parameter): for use within an expression
  switch (tag) {
    case Tag::set: fail_as_not(value, "a set");
    case Tag::map: fail_as_not(value, "a map");
    case Tag::tuple: fail_as_not(value, "a tuple");
    case Tag::record: fail_as_not(value, "a record");
    case Tag::object: fail_as_not(value, "an object");
    case Tag::boolean: fail_as_not(value, "a boolean");
    case Tag::function: fail_as_not(value, "a function");
    default: fail_as_not(value, "a sequence");
  }
}

std::ptrdiff_t position_in(const Value& collection, const Value& wanted) {
  const Values keys = collection.items();
  if (keys.empty()) return -1;
  // Keys are often consecutive integers.
  if (wanted.is(Tag::integer) && keys[0].is(Tag::integer)) {
    const std::int64_t guess = wanted.payload() - keys[0].payload();
    if (guess >= 0 && guess < std::ssize(keys) && keys[guess].word() == wanted.word()) return guess;
  }
  // A key is often the very cell that the map holds, and then no text need be compared.
  if (keys.size() <= 16) {
    const auto same = std::ranges::find(keys, wanted.word(), &Value::word);
    if (same != keys.end()) return same - keys.begin();
    if (!wanted.is_cell()) return -1;
  }
  const std::size_t at = first_not_before(keys, wanted);
  return at < keys.size() && compare(keys[at], wanted) == 0 ? static_cast<std::ptrdiff_t>(at) : -1;
}

Value to_set(Value&& list, const Value& /*unused*/) {
  Cell& cell = make_own(list);
  const std::span items(cell.items, cell.size);
  if (std::ranges::adjacent_find(items, std::not_fn(comes_before)) != items.end()) {
    std::ranges::sort(items, comes_before);
    const auto repeats = std::ranges::unique(items, [](const Value& a, const Value& b) { return compare(a, b) == 0; });
    std::ranges::destroy(repeats);
    cell.size -= repeats.size();
  }
  ++cell.references;
  return {Tag::set, &cell};
}

Value to_map(Value&& list, const Value& /*unused*/) {
  std::vector<std::uint32_t> order(list.size() / 2);
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = 2 * i;
  const auto by_key = [&](std::uint32_t a, std::uint32_t b) { return comes_before(list[a], list[b]); };
  if (!std::ranges::is_sorted(order, by_key)) std::ranges::sort(order, by_key);
  Value map = make_cell(Tag::map, order.size());
  for (const std::uint32_t at : order) {
    if (map.size() == 0 || compare(map.items().back(), list[at]) != 0) {
      add_entry(map.cell(), list[at], list[at + 1]);
    } else if (compare(map.map_values().back(), list[at + 1]) != 0) {
      fail_as_clash(list[at], map.map_values().back(), list[at + 1]);
    }
  }
  return map;
}

Value cardinality(const Value& set) { return small(std::ssize(expect(set, Tag::set))); }

Value power_set(const Value& set) {
  constexpr std::size_t most_members = 20;
  if (expect(set, Tag::set).size() > most_members) {
    give_up(fmt::format("the power set of {} members is too large to list; the limit is {} members", set.size(),
                        most_members));
  }
  Value subsets = make_cell(Tag::set, std::size_t{1} << set.size());
  std::vector<Value> chosen;
  add_subsets(subsets.cell(), set, chosen, 0);
  return subsets;
}

Value union_of_all(const Value& sets) { return to_set(flattened(expect(sets, Tag::set), Tag::set)); }

Value intersection_of_all(const Value& sets) {
  if (expect(sets, Tag::set).size() == 0) fail("'dinter' is applied to the empty set");
  Value common = sets[0];
  for (const Value& set : sets.items()) common = intersect(std::move(common), set);
  return common;
}

Value set_range(Value&& low, const Value& high) {
  const Value member = ceiling_of(low);
  const std::int64_t count = clamped_integer(subtract(floor_of(high), member)) + 1;
  Value set = make_cell(Tag::set, std::max<std::int64_t>(0, count));
  for (std::int64_t i = 0; i < count; ++i) add_item(set.cell(), add(small(i), member));
  return set;
}

Value unite(Value&& left, const Value& right) {
  expect(left, Tag::set);
  return joined(std::move(left), expect(right, Tag::set), true);
}

Value intersect(Value&& left, const Value& right) { return restricted(expect(left, Tag::set), right, true); }

Value set_minus(Value&& left, const Value& right) {
  expect(left, Tag::set);
  if (expect(right, Tag::set).size() == 1) {
    const std::ptrdiff_t at = position_in(left, right[0]);
    if (at < 0) return std::move(left);
    if (at == 0) return stretch(left, 1, left.size() - 1);
  }
  return restricted(left, right, false);
}

bool is_in_set(const Value& member, const Value& set) { return position_in(expect(set, Tag::set), member) >= 0; }

bool is_subset(const Value& left, const Value& right) {
  return expect(left, Tag::set).size() <= expect(right, Tag::set).size() &&
         std::ranges::all_of(left.items(), [&](const Value& member) { return position_in(right, member) >= 0; });
}

bool is_proper_subset(const Value& left, const Value& right) {
  return is_subset(left, right) && left.size() < right.size();
}

Value head(const Value& sequence) {
  if (expect(sequence, Tag::sequence).size() == 0) fail("'hd' is applied to the empty sequence");
  return sequence[0];
}

Value tail(const Value& sequence) {
  if (expect(sequence, Tag::sequence).size() == 0) fail("'tl' is applied to the empty sequence");
  return stretch(sequence, 1, sequence.size() - 1);
}

Value stretch(const Value& sequence, std::size_t first, std::size_t count) {
  Value part = make_view(sequence.tag(), sequence, first, count);
  part.cell().passed = bare_type(sequence);
  return part;
}

Value length(const Value& sequence) { return small(std::ssize(expect(sequence, Tag::sequence))); }
Value elements(const Value& sequence) { return to_set(Value(expect(sequence, Tag::sequence))); }
Value indices(const Value& sequence) { return set_range(small(1), length(sequence)); }

Value reversed(const Value& sequence) {
  Value copy = make_list(Tag::sequence, expect(sequence, Tag::sequence).items());
  std::reverse(copy.cell().items, copy.cell().items + copy.size());
  return copy;
}

Value concatenation_of_all(const Value& sequences) {
  return flattened(expect(sequences, Tag::sequence), Tag::sequence);
}

Value concatenate(Value&& left, const Value& right) {
  expect(left, Tag::sequence);
  if (expect(right, Tag::sequence).size() == 0) return std::move(left);
  if (left.size() == 0) return right;
  Cell& cell = make_own(left, right.size());
  for (const Value& item : right.items()) add_item(cell, item);
  return std::move(left);
}

Value subsequence(Value&& sequence, const Value& bounds) {
  const std::int64_t first = std::max<std::int64_t>(1, clamped_integer(ceiling_of(bounds[0])));
  const std::int64_t last = std::min(length(sequence).payload(), clamped_integer(floor_of(bounds[1])));
  return first > last ? make_cell(Tag::sequence, 0) : stretch(sequence, first - 1, last - first + 1);
}

bool is_in_elements(const Value& member, const Value& sequence) {
  return std::ranges::any_of(expect(sequence, Tag::sequence).items(),
                             [&](const Value& item) { return compare(item, member) == 0; });
}

bool is_in_indices(const Value& index, const Value& sequence) {
  const std::int64_t last = length(sequence).payload();
  return index.is(Tag::integer) && index.payload() >= 1 && index.payload() <= last;
}

Value domain(const Value& map) { return make_view(Tag::set, map, 0, expect(map, Tag::map).size()); }
Value range_of(const Value& map) { return to_set(make_list(Tag::sequence, expect(map, Tag::map).map_values())); }
Value merge_all(const Value& maps) { return to_map(flattened(expect(maps, Tag::set), Tag::map)); }

Value inverse(const Value& map) {
  if (range_of(map).size() != map.size()) fail("'inverse' is applied to a map that is not one to one");
  Value pairs = make_cell(Tag::sequence, 2 * map.size());
  for (std::size_t i = 0; i < map.size(); ++i) {
    add_item(pairs.cell(), map.map_values()[i]);
    add_item(pairs.cell(), map[i]);
  }
  return to_map(std::move(pairs));
}

Value unite_maps(Value&& left, const Value& right) {
  expect(left, Tag::map);
  return joined(std::move(left), expect(right, Tag::map), false);
}

Value override_with(Value&& left, const Value& right) {
  expect(right, Tag::map);
  if (left.is(Tag::map)) return joined(std::move(left), right, true);
  if (!left.is(Tag::sequence)) fail_as_not(left, "a map or a sequence");
  for (std::size_t i = 0; i < right.size(); ++i) put_element(left, right[i], right.map_values()[i]);
  return std::move(left);
}

Value domain_to(Value&& set, const Value& map) { return restricted(expect(map, Tag::map), set, true); }
Value domain_by(Value&& set, const Value& map) { return restricted(expect(map, Tag::map), set, false); }

Value range_to(Value&& map, const Value& set) {
  expect(set, Tag::set);
  return filtered(expect(map, Tag::map), [&](std::size_t i) { return position_in(set, map.map_values()[i]) >= 0; });
}

Value range_by(Value&& map, const Value& set) {
  expect(set, Tag::set);
  return filtered(expect(map, Tag::map), [&](std::size_t i) { return position_in(set, map.map_values()[i]) < 0; });
}

Value compose_maps(const Value& outer, const Value& inner) {
  Value both = make_cell(Tag::map, expect(inner, Tag::map).size());
  for (std::size_t i = 0; i < inner.size(); ++i)
    add_entry(both.cell(), inner[i], element_at(expect(outer, Tag::map), inner.map_values()[i]));
  return both;
}

Value iterate_map(const Value& map, std::int64_t times) {
  if (times == 1) return map;
  if (times == 0) {
    Value same = make_cell(Tag::map, map.size());
    for (const Value& key : map.items()) add_entry(same.cell(), key, key);
    return same;
  }
  const Value half = iterate_map(map, times / 2);
  return times % 2 == 0 ? compose_maps(half, half) : compose_maps(map, compose_maps(half, half));
}

bool is_in_domain(const Value& key, const Value& map) { return position_in(expect(map, Tag::map), key) >= 0; }

const Value& element_at(const Value& collection, const Value& key) {
  if (collection.is(Tag::sequence)) return collection[sequence_position(collection, key)];
  if (!collection.is(Tag::map)) fail_as_not(collection, "a sequence, a map or a function");
  const std::ptrdiff_t at = position_in(collection, key);
  if (at < 0 && key.is(Tag::undefined)) fail_as_not(key, {});
  if (at < 0) fail("the map has no key " + brief(key));
  return collection.map_values()[at];
}

void put_element(Value& collection, const Value& key, Value element) {
  if (collection.is(Tag::sequence)) {
    const std::size_t at = sequence_position(collection, key);
    make_own(collection).items[at] = std::move(element);
    return;
  }
  if (!collection.is(Tag::map)) fail_as_not(collection, "a sequence or a map");
  const std::size_t at = first_not_before(collection.items(), key);
  const bool is_new = at == collection.size() || compare(collection[at], key) != 0;
  Cell& cell = make_own(collection, is_new ? 1 : 0);
  if (is_new) {
    insert_at(cell.items + cell.capacity, cell.size, at, std::move(element));
    insert_at(cell.items, cell.size++, at, key);
  } else {
    cell.items[cell.capacity + at] = std::move(element);
  }
}

}  // namespace hanrei::vdm::exec

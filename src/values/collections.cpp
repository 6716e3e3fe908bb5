#include "values/collections.hpp"

#include <algorithm>
#include <unordered_set>
#include "support/sorting.hpp"

namespace hanrei::values {

Value make_set(Store& store, std::vector<Value> members) {
  sort_unique(members, store.less());
  return store.make(Kind::set, members);
}

bool is_member(const Store& store, Value member, Value set) {
  constexpr std::size_t quicker_to_scan = 64;
  const Values members = store.items(set);
  if (members.size() <= quicker_to_scan) return std::ranges::find(members, member) != members.end();
  return std::ranges::binary_search(members, member, store.less());
}

Value set_union(Store& store, Value left, Value right) {
  std::vector<Value> members;
  std::ranges::set_union(store.items(left), store.items(right), std::back_inserter(members), store.less());
  return store.make(Kind::set, members);
}

Value make_map(Store& store, std::vector<std::pair<Value, Value>> entries) {
  std::unordered_set<Value> keys;
  std::ranges::reverse(entries);
  std::erase_if(entries, [&](const auto& entry) { return !keys.insert(entry.first).second; });
  std::ranges::sort(entries, store.less(), &std::pair<Value, Value>::first);
  std::vector<Value> items;
  for (const auto& [key, value] : entries) items.insert(items.end(), {key, value});
  return store.make(Kind::map, items);
}

std::vector<std::pair<Value, Value>> entries_of(const Store& store, Value map) {
  const Values items = store.items(map);
  std::vector<std::pair<Value, Value>> entries;
  for (std::size_t i = 0; i < items.size(); i += 2) entries.emplace_back(items[i], items[i + 1]);
  return entries;
}

std::optional<Value> look_up(const Store& store, Value map, Value key) {
  const Values items = store.items(map);
  for (std::size_t low = 0, high = items.size() / 2; low < high;) {
    const std::size_t middle = (low + high) / 2;
    const auto order = store.compare(items[2 * middle], key);
    if (order == 0) return items[(2 * middle) + 1];
    std::tie(low, high) = order < 0 ? std::pair(middle + 1, high) : std::pair(low, middle);
  }
  return std::nullopt;
}

}  // namespace hanrei::values

#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace hanrei {

// Sorts, and drops the repeats.
template <typename T, typename Less = std::ranges::less, typename Key = std::identity>
void sort_unique(std::vector<T>& items, Less less = {}, Key key = {}) {
  if (!std::ranges::is_sorted(items, less, key)) std::ranges::sort(items, less, key);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace hanrei

#pragma once

#include <cstdint>
#include <vector>

namespace hanrei::vdm::exec {

// An array by the numbers of a whole specification, of which one class uses few. Pages that were never written are one.
template <typename Item, Item absent = Item{}>
class SparseTable {
 public:
  [[nodiscard]] Item operator[](std::size_t number) const {
    const std::size_t page = number / page_size;
    return page < pages_.size() ? items_[pages_[page] + (number % page_size)] : absent;
  }

  void set(std::size_t number, Item item) {
    const std::size_t page = number / page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (pages_[page] == 0) {
      pages_[page] = static_cast<std::uint32_t>(items_.size());
      items_.resize(items_.size() + page_size, absent);
    }
    items_[pages_[page] + (number % page_size)] = item;
  }

 private:
  static constexpr std::size_t page_size = 64;

  std::vector<std::uint32_t> pages_;  // where each starts
  std::vector<Item> items_ = std::vector<Item>(page_size, absent);
};

}  // namespace hanrei::vdm::exec

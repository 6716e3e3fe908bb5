#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace hanrei::java {

// Zeroed memory that costs nothing until it is touched.
template <typename T>
class Reserved {
 public:
  explicit Reserved(std::size_t count) : items_(static_cast<T*>(std::calloc(count, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }

  [[nodiscard]] T* data() const { return items_.get(); }
  T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(static_cast<void*>(items)); }
  };

  std::unique_ptr<T, Free> items_;
};

// Hands out memory in multiples of eight bytes, and takes it all back at once.
class Arena {
 public:
  void* allocate(std::size_t size) {
    used_ += size;
    if (size > block_size / 4) return large_.emplace_back(size).data();
    if (size > room_) {
      if (next_block_ == blocks_.size()) blocks_.emplace_back(block_size);
      free_ = blocks_[next_block_++].data();
      room_ = block_size;
    }
    room_ -= size;
    free_ += size;
    return free_ - size;
  }
  void clear() {
    large_.clear();
    used_ = room_ = next_block_ = 0;
  }
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  static constexpr std::size_t block_size = std::size_t{1} << 18U;

  std::vector<Reserved<char>> blocks_;
  std::vector<Reserved<char>> large_;
  char* free_ = nullptr;
  std::size_t room_ = 0;
  std::size_t next_block_ = 0;
  std::size_t used_ = 0;
};

}  // namespace hanrei::java

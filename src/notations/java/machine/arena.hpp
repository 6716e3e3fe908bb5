#pragma once

#include <sys/mman.h>

#include <array>
#include <memory>
#include <new>
#include <vector>

namespace hanrei::java {

// Zeroed memory that costs nothing until it is touched, and then only a small page at a time.
template <typename T>
class Reserved {
 public:
  explicit Reserved(std::size_t count) : items_(nullptr, Unmap{count * sizeof(std::array<T, 1>)}) {
    void* pages = mmap(nullptr, items_.get_deleter().size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    items_.reset(static_cast<T*>(pages));
  }

  [[nodiscard]] T* data() const { return items_.get(); }
  T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(T* items) const { munmap(static_cast<void*>(items), size); }
  };

  std::unique_ptr<T, Unmap> items_;
};

// Hands out uncleared memory in multiples of eight bytes, and takes it all back at once.
class Arena {
 public:
  void* allocate(std::size_t size) {
    used_ += size;
    if (size > block_size / 4) return large_.emplace_back(new char[size]).get();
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
  std::vector<std::unique_ptr<char[]>> large_;  // NOLINT(modernize-avoid-c-arrays)
  char* free_ = nullptr;
  std::size_t room_ = 0;
  std::size_t next_block_ = 0;
  std::size_t used_ = 0;
};

}  // namespace hanrei::java

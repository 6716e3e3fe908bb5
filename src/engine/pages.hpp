#pragma once

#include <cstddef>
#include <utility>

#include "engine/successors.hpp"

namespace hanrei::engine {

// Zeroed memory straight from the kernel, on huge pages where it has them: random probes then seldom miss the TLB.
class Pages {
 public:
  static constexpr std::size_t huge_page_words = std::size_t{1} << 18U;

  Pages() = default;
  // Throws LimitReached if the kernel refuses.
  explicit Pages(std::size_t words);
  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(words_, other.words_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Pages();

  [[nodiscard]] Word* data() const { return words_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // Gives part of the memory back early. `first` lies on a page boundary.
  void release(std::size_t first, std::size_t count) const;

 private:
  Word* words_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace hanrei::engine

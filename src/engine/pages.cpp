#include "engine/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "support/budget.hpp"

namespace hanrei::engine {

Pages::Pages(std::size_t words) : size_(words) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t alignment = words < huge_page_words ? page : huge_page_words * sizeof(Word);
  const std::size_t bytes = ((words * sizeof(Word)) + page - 1) / page * page;
  const std::size_t mapped = bytes + alignment - page;
  std::size_t space = mapped;
  void* const mapping = mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw LimitReached(Limit::memory);

  // Huge pages need an aligned address, so more was mapped than is kept.
  void* start = mapping;
  std::align(alignment, bytes, start, space);
  if (start != mapping) munmap(mapping, mapped - space);
  if (space > bytes) munmap(static_cast<char*>(start) + bytes, space - bytes);
  if (alignment > page) madvise(start, bytes, MADV_HUGEPAGE);
  words_ = static_cast<Word*>(start);
}

Pages::~Pages() {
  if (words_ != nullptr) munmap(words_, size_ * sizeof(Word));
}

void Pages::release(std::size_t first, std::size_t count) const {
  madvise(words_ + first, count * sizeof(Word), MADV_DONTNEED);
}

}  // namespace hanrei::engine

#include "engine/successors.hpp"

#include <algorithm>

namespace hanrei::engine {

void Successors::reallocate(std::size_t capacity, std::size_t written) {
  capacity_ = std::max(capacity, 2 * capacity_);
  auto words = std::make_unique_for_overwrite<Word[]>(capacity_ * state_words_);  // NOLINT(modernize-avoid-c-arrays)
  auto labels = std::make_unique_for_overwrite<Label[]>(capacity_);               // NOLINT(modernize-avoid-c-arrays)
  std::copy_n(words_.get(), written * state_words_, words.get());
  std::copy_n(labels_.get(), written, labels.get());
  words_ = std::move(words);
  labels_ = std::move(labels);
}

}  // namespace hanrei::engine

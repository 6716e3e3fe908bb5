#include "engine/packing.hpp"

#include <algorithm>
#include <bit>

namespace hanrei::engine {
namespace {

constexpr std::size_t words_per_batch = 2048;

Word pair_at(const std::uint32_t* children) { return (Word{children[0]} << 32U) | children[1]; }

void split(Word pair, std::uint32_t* children) {
  children[0] = static_cast<std::uint32_t>(pair >> 32U);
  children[1] = static_cast<std::uint32_t>(pair);
}

template <typename T>
void grow_to(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

Packing::Packing(std::size_t state_bits, std::size_t state_words, const Budget& budget) : words_(state_words) {
  if (state_bits < 64) return;
  place(2, 0, (words_ + 1) / 2);
  if (words_ > 1) place(3, (words_ + 1) / 2, words_);
  tree_size_ = std::max(tree_size_, 2 * std::bit_ceil(words_));
  nodes_.emplace(std::size_t{1} << 14U, budget);
}

void Packing::place(std::uint32_t node, std::size_t first_word, std::size_t end_word) {
  if (end_word - first_word == 1) {
    leaves_.push_back(node);
    return;
  }
  branches_.push_back(node);
  const std::size_t middle = (first_word + end_word + 1) / 2;
  place(2 * node, first_word, middle);
  place((2 * node) + 1, middle, end_word);
}

Packer::Packer(Packing& packing) : packing_(packing), nodes_(packing.nodes_ ? &*packing.nodes_ : nullptr) {}

std::size_t Packer::batch_size() const { return 1 + (words_per_batch / packing_.words_); }

StateView Packer::unpack(Keys keys) {
  const std::size_t words = packing_.words_;
  const std::size_t size = packing_.tree_size_;
  keys = keys.first(std::min(keys.size(), batch_size()));
  if (nodes_ == nullptr) return keys;
  grow_to(sources_, keys.size() * words);
  grow_to(source_trees_, keys.size() * size);
  std::uint32_t* const trees = source_trees_.data();
  const Interner::Reader nodes = nodes_->reader();
  // A node at a time for all states, so that their cache misses overlap.
  for (std::size_t i = 0; i < keys.size(); ++i) split(keys[i], trees + (i * size) + 2);
  for (const std::size_t node : packing_.branches_) {
    for (std::size_t at = 0; at < keys.size() * size; at += size)
      split(nodes.words[trees[at + node]], trees + at + (2 * node));
  }
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint32_t* const leaves = trees + packing_.leaves_[word];
    for (std::size_t i = 0; i < keys.size(); ++i) sources_[(i * words) + word] = nodes.words[leaves[i * size]];
  }
  return StateView(sources_).first(keys.size() * words);
}

Keys Packer::pack(const Successors& steps, std::size_t first_source) {
  if (nodes_ == nullptr) return steps.states();
  const std::size_t size = packing_.tree_size_;
  make_room(steps.size());
  for (std::size_t source = 0; source < steps.sources(); ++source) {
    const std::uint32_t* const tree = &source_trees_[(first_source + source) * size];
    for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step) {
      for (std::size_t at = 0; at < size; at += 4) std::copy_n(tree + at, 4, &trees_[(step * size) + at]);
      add_leaves(step, steps.state(step).data(), &sources_[(first_source + source) * packing_.words_]);
    }
  }
  renew();
  grow_to(keys_, steps.size());
  for (std::size_t step = 0; step < steps.size(); ++step) keys_[step] = pair_at(&trees_[(step * size) + 2]);
  return Keys(keys_).first(steps.size());
}

Key Packer::pack(StateView state) {
  if (nodes_ == nullptr) return state[0];
  State unlike(state.size());
  std::ranges::transform(state, unlike.begin(), std::bit_not{});
  make_room(1);
  trees_[3] = 0;
  add_leaves(0, state.data(), unlike.data());
  renew();
  return pair_at(&trees_[2]);
}

void Packer::make_room(std::size_t states) {
  if (states * packing_.tree_size_ > std::numeric_limits<std::uint32_t>::max()) throw LimitReached(Limit::memory);
  grow_to(trees_, states * packing_.tree_size_);
  const std::size_t most = (states * packing_.words_) + 1;
  for (Renewals* renewals : {&leaves_, &branches_}) {
    grow_to(renewals->nodes, most);
    grow_to(renewals->contents, most);
    renewals->size = 0;
  }
  grow_to(numbers_, most);
}

// Without a branch: which words change cannot be predicted.
inline void Packer::add_leaves(std::size_t number, const Word* state, const Word* source) {
  const auto tree = static_cast<std::uint32_t>(number * packing_.tree_size_);
  const std::span<const std::uint32_t> leaves = packing_.leaves_;
  std::uint32_t* const nodes = leaves_.nodes.data();
  Word* const contents = leaves_.contents.data();
  std::size_t size = leaves_.size;
  for (std::size_t word = 0; word < leaves.size(); ++word) {
    nodes[size] = tree + leaves[word];
    contents[size] = state[word];
    size += state[word] != source[word] ? 1 : 0;
  }
  leaves_.size = size;
}

// All leaves at once, and then the branches above them, a depth at a time.
void Packer::renew() {
  const auto mask = static_cast<std::uint32_t>(packing_.tree_size_ - 1);
  std::uint32_t* const trees = trees_.data();
  const auto intern = [&](const Renewals& renewals) {
    nodes_->add(std::span(renewals.contents).first(renewals.size), numbers_.data(), cursor_);
    for (std::size_t i = 0; i < renewals.size; ++i) trees[renewals.nodes[i]] = numbers_[i];
  };
  intern(leaves_);
  std::uint32_t* const changed = leaves_.nodes.data();
  std::size_t count = leaves_.size;
  for (std::uint32_t deepest = (mask + 1) / 2; deepest > 2; deepest /= 2) {
    std::size_t kept = 0;
    std::size_t renewed = 0;
    std::uint32_t last = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t tree = changed[i] & ~mask;
      const std::uint32_t node = changed[i] & mask;
      const std::uint32_t rises = node >= deepest ? 1 : 0;  // a leaf may stand one depth higher
      const std::uint32_t next = tree + (node >> rises);
      const std::uint32_t is_new = next != last ? 1 : 0;
      last = changed[kept] = branches_.nodes[renewed] = next;
      branches_.contents[renewed] = pair_at(trees + tree + (node & ~1U));
      kept += is_new;
      renewed += is_new & rises;
    }
    count = kept;
    branches_.size = renewed;
    intern(branches_);
  }
}

}  // namespace hanrei::engine

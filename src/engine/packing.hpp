#pragma once

#include <optional>

#include "engine/interner.hpp"

namespace hanrei::engine {

// A state as it is stored: 63 bits that stand for it and for no other. Keys depend on scheduling; states do not.
using Key = Word;
using Keys = std::span<const Key>;

// A state of up to 63 bits is its own key. A wider one is the root of a binary tree over its words, in which each
// node is interned (Laarman, van de Pol and Weber, "Parallel recursive state compression for free", 2011). States
// share most nodes, and a step renews only those above the words that it changed.
class Packing {
 public:
  Packing(std::size_t state_bits, std::size_t state_words, const Budget& budget);

 private:
  friend class Packer;

  // Nodes are numbered as in a heap: the root is 1, and n has the children 2n and 2n + 1.
  void place(std::uint32_t node, std::size_t first_word, std::size_t end_word);

  std::size_t words_;
  std::vector<std::uint32_t> leaves_;    // the node of each word
  std::vector<std::uint32_t> branches_;  // parents first, without the root
  std::size_t tree_size_ = 4;
  std::optional<Interner> nodes_;
};

// One thread's share of a Packing. What a call returns is good until the next call of the same kind.
class Packer {
 public:
  explicit Packer(Packing& packing);

  [[nodiscard]] std::size_t batch_size() const;
  // As many of the keys as suit one batch.
  StateView unpack(Keys keys);
  // The targets of steps whose sources were the last unpacked, from `first_source` on.
  Keys pack(const Successors& steps, std::size_t first_source);
  Key pack(StateView state);

 private:
  // Nodes of one depth that need new numbers, as positions in `trees_`.
  struct Renewals {
    std::vector<std::uint32_t> nodes;
    std::vector<Word> contents;
    std::size_t size = 0;
  };

  void make_room(std::size_t states);
  void add_leaves(std::size_t number, const Word* state, const Word* source);
  void renew();

  const Packing& packing_;
  Interner* nodes_;
  Interner::Cursor cursor_;
  State sources_;
  std::vector<std::uint32_t> source_trees_;
  std::vector<std::uint32_t> trees_;
  Renewals leaves_;
  Renewals branches_;
  std::vector<std::uint32_t> numbers_;
  std::vector<Key> keys_;
};

}  // namespace hanrei::engine

#pragma once

#include <algorithm>
#include <iterator>
#include <string>

#include "notations/eventb/evaluation/heap.hpp"
#include "notations/eventb/formulas/type.hpp"

namespace hanrei::eventb::concrete {

// The members of a set, in the order of their words. It is its own iterator.
class Members {
 public:
  explicit Members(std::uint64_t bits) : rest_(bits) {}
  explicit Members(Items items) : item_(items.data()), rest_(items.size()) {}

  [[nodiscard]] Members begin() const { return *this; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  Word operator*() const { return item_ != nullptr ? *item_ : std::countr_zero(rest_); }
  Members& operator++() {
    if (item_ == nullptr) {
      rest_ &= rest_ - 1;
    } else {
      ++item_;
      --rest_;
    }
    return *this;
  }
  bool operator==(std::default_sentinel_t /*end*/) const { return rest_ == 0; }

  template <typename Condition>
  [[nodiscard]] bool all(const Condition& condition) const {
    Members rest = *this;
    while (rest != end() && condition(*rest)) ++rest;
    return rest == end();
  }

 private:
  const Word* item_ = nullptr;
  std::uint64_t rest_;
};

// How the values of a type are held, once the carrier sets have sizes.
//
// A type with few values numbers them from 0. A set of at most 64 possible members has a bit for each, and any other
// is a sorted list in the heap. A pair of small parts holds both in its word, so that a relation is sorted by its
// domain.
struct Sort {
  Type::Kind kind = Type::Kind::integer;
  Heap* heap = nullptr;
  Word size = 0;  // if the values are numbered
  bool is_bits = false;
  const Sort* element = nullptr;
  const Sort* left = nullptr;
  const Sort* right = nullptr;
  std::vector<std::string> names;  // of the elements of a carrier set

  // The bits that a value needs in a state.
  [[nodiscard]] unsigned width() const;
  // Neither depends on the order in which values were made.
  [[nodiscard]] bool precedes(Word a, Word b) const;
  [[nodiscard]] std::string text(Word value) const;

  // Of pairs.
  [[nodiscard]] Word pair(Word first, Word second) const {
    if (size != 0) return first * right->size + second;
    if (first > -most_first && first < most_first && second == static_cast<std::int32_t>(second))
      return first * half + second;
    return first_large + heap->intern(std::array{first, second});
  }
  [[nodiscard]] std::pair<Word, Word> parts(Word pair) const {
    if (size != 0) {
      const Word first = static_cast<std::uint32_t>(pair) / static_cast<std::uint32_t>(right->size);
      return {first, pair - first * right->size};
    }
    if (pair >= first_large) return {heap->items(pair - first_large)[0], heap->items(pair - first_large)[1]};
    const Word second = static_cast<std::int32_t>(pair);
    return {(pair - second) / half, second};
  }

  // Of sets.
  [[nodiscard]] Members members(Word set) const {
    return is_bits ? Members(static_cast<std::uint64_t>(set)) : Members(heap->items(set));
  }
  [[nodiscard]] std::vector<Word> list(Word set) const;
  [[nodiscard]] std::vector<Word> in_reading_order(Word set) const;
  [[nodiscard]] Word count(Word set) const {
    return is_bits ? std::popcount(static_cast<std::uint64_t>(set)) : std::ssize(heap->items(set));
  }
  [[nodiscard]] bool contains(Word set, Word member) const {
    return is_bits ? ((set >> member) & 1) != 0 : std::ranges::binary_search(heap->items(set), member);
  }
  [[nodiscard]] bool includes(Word set, Word subset) const {
    return is_bits ? (subset & ~set) == 0 : std::ranges::includes(heap->items(set), heap->items(subset));
  }
  [[nodiscard]] Word singleton(Word member) const {
    return is_bits ? static_cast<Word>(std::uint64_t{1} << member) : heap->intern({&member, 1});
  }
  [[nodiscard]] Word unite(Word a, Word b) const;
  [[nodiscard]] Word intersect(Word a, Word b) const;
  [[nodiscard]] Word subtract(Word a, Word b) const;

  // Of relations: some of its pairs, among which are all that begin with `first`.
  [[nodiscard]] Members around(Word relation, Word first) const;

 private:
  static constexpr Word half = Word{1} << 32U;
  static constexpr Word most_first = Word{1} << 29U;
};

// Takes members in any order, and more than once.
class SetBuilder {
 public:
  explicit SetBuilder(const Sort& sort) : sort_(sort) {}

  void add(Word member) {
    if (sort_.is_bits) {
      bits_ |= std::uint64_t{1} << member;
    } else {
      if (items_.empty()) items_.reserve(32);
      items_.push_back(member);
    }
  }
  void add_all(Word set);
  [[nodiscard]] bool is_overfull() const { return std::ssize(items_) > most_members; }
  Word finish();

  static constexpr Word most_members = Word{1} << 20U;

 private:
  const Sort& sort_;
  std::uint64_t bits_ = 0;
  std::vector<Word> items_;
};

}  // namespace hanrei::eventb::concrete

#pragma once

#include <compare>
#include <vector>

#include "support/budget.hpp"
#include "support/hash_index.hpp"
#include "values/value.hpp"

namespace hanrei::values {

enum class Finality : std::uint8_t { as_items, provisional, final };

// Holds each distinct composite value once, for good. For one thread at a time.
class Store {
 public:
  explicit Store(const Budget& budget) : budget_(budget) {}

  // Throws LimitReached if the budget is spent.
  Value make(Kind kind, Values items, std::uint32_t tag = 0, Finality finality = Finality::as_items);
  Value make(Kind kind, std::initializer_list<Value> items, std::uint32_t tag = 0,
             Finality finality = Finality::as_items) {
    return make(kind, Values(items), tag, finality);
  }

  // The items never move.
  [[nodiscard]] Values items(Value value) const {
    const Entry& entry = entries_[value.number()];
    return {entry.items, entry.size};
  }
  [[nodiscard]] std::uint32_t tag(Value value) const { return entries_[value.number()].tag; }
  // The items of a compound, or else the value alone, which must outlive the answer.
  [[nodiscard]] Values atoms(const Value& value) const {
    return value.is(Kind::compound) ? items(value) : Values(&value, 1);
  }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  // Numbers by size and lists as in a dictionary. A notation's own kinds go by when they were made.
  [[nodiscard]] std::strong_ordering compare(Value left, Value right) const;
  [[nodiscard]] auto less() const {
    return [this](Value left, Value right) { return compare(left, right) < 0; };
  }

 private:
  struct Entry {
    const Value* items;
    std::uint32_t size;
    std::uint32_t tag;
  };

  const Value* keep(Values items);

  const Budget& budget_;
  std::vector<Entry> entries_;
  HashIndex index_{&budget_};
  std::vector<std::vector<Value>> blocks_;
};

}  // namespace hanrei::values

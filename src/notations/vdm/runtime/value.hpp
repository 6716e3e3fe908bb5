#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/result.hpp"
#include "notations/vdm/syntax/tree.hpp"

// Values while a specification runs. They are counted, not interned as in src/values: a long run makes far more of them
// than it keeps, and a collection with one owner can be changed in place. Stored states are interned (freezer.hpp).
namespace hanrei::vdm::exec {

// What ends a run: the specification is wrong, or else it cannot be followed any further.
struct Fault {
  enum class Nature : std::uint8_t { violation, undefined_value, unsupported };

  engine::Kind kind = engine::Kind::runtime_error;
  std::string message;
  Nature nature = Nature::violation;
};

[[noreturn]] void fail(std::string message);
[[noreturn]] void give_up(std::string reason);

// NOLINTNEXTLINE(readability-enum-initial-value): one bit tells a cell
enum class Tag : std::uint8_t {
  integer,  // of 56 bits; so two words add as their numbers do
  boolean,
  character,
  quote,  // the address of its name
  nil,
  undefined,
  nothing,  // `()`
  object,   // its position in the world
  // These point at a Cell.
  big = 16,
  real,  // never a whole number of less than 63 bits
  token,
  tuple,
  record,
  sequence,
  set,       // in order, without repeats
  map,       // keys in order
  function,  // `self`, then what it has captured
  fields     // of an object
};

// What a record, an object or a function is an instance of.
struct Shape {
  std::uint32_t number = 0;
  std::string name;
  std::vector<Field> fields;
};

class Value;
struct Routine;
struct RunType;

struct Cell {
  std::uint32_t references = 1;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;     // none if the items are a stretch of another cell's, which then follows this header
  std::uint32_t frozen : 31 = 0;  // its number in the store of states, from one up
  bool is_plain : 1 = false;      // it is known to hold no object
  const Shape* shape = nullptr;
  const RunType* passed = nullptr;  // a type that it is known to have
  Value* items = nullptr;           // a map's values start at `capacity`
};

class Value {
 public:
  static constexpr std::int64_t largest_small = (std::int64_t{1} << 55U) - 1;

  Value() = default;
  Value(Tag tag, std::int64_t payload)
      : word_(static_cast<std::int64_t>(static_cast<std::uint64_t>(payload) << 8U) | static_cast<std::int64_t>(tag)) {}
  // Takes over one reference.
  Value(Tag tag, Cell* cell) : Value(tag, reinterpret_cast<std::intptr_t>(cell)) {}
  [[gnu::always_inline]] Value(const Value& other) : word_(other.word_) {
    if (is_cell()) ++cell().references;
  }
  Value(Value&& other) noexcept : word_(std::exchange(other.word_, undefined_word)) {}
  [[gnu::always_inline]] Value& operator=(Value other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  [[gnu::always_inline]] ~Value() {
    if (is_cell() && --cell().references == 0) destroy(word_);
  }

  // Of a value that is no cell.
  static Value of_word(std::int64_t word) {
    Value value;
    value.word_ = word;
    return value;
  }

  [[nodiscard]] std::int64_t word() const { return word_; }
  [[nodiscard]] Tag tag() const { return static_cast<Tag>(word_ & 0xFF); }
  [[nodiscard]] bool is(Tag wanted) const { return tag() == wanted; }
  [[nodiscard]] bool is_cell() const { return (word_ & 16) != 0; }
  [[nodiscard]] bool is_number() const { return is(Tag::integer) || is(Tag::big) || is(Tag::real); }
  [[nodiscard]] std::int64_t payload() const { return word_ >> 8; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  [[nodiscard]] Cell& cell() const { return *reinterpret_cast<Cell*>(payload()); }
  [[nodiscard]] std::size_t size() const { return cell().size; }
  // Of a map, its keys.
  [[nodiscard]] std::span<const Value> items() const { return {cell().items, cell().size}; }
  [[nodiscard]] std::span<const Value> map_values() const { return {cell().items + cell().capacity, cell().size}; }
  [[nodiscard]] const Value& operator[](std::size_t index) const { return cell().items[index]; }

 private:
  static constexpr auto undefined_word = static_cast<std::int64_t>(Tag::undefined);

  static void destroy(std::int64_t word) noexcept;

  std::int64_t word_ = undefined_word;
};

using Values = std::span<const Value>;

// A type as it is tested: with type variables filled in, and one object for each.
struct RunType {
  TypeKind kind = TypeKind::any;
  std::int64_t least = INT64_MAX;  // every small integer from this word up passes
  std::uint32_t tags = 0;          // so does every value with one of these
  bool non_empty = false;
  bool injective = false;
  std::vector<const RunType*> parts;
  const RunType* bare = nullptr;  // of a collection: a type that every part of it has too
  const Shape* record = nullptr;
  const Class* object_class = nullptr;
  const Definition* invariant = nullptr;
  mutable Routine* invariant_code = nullptr;  // once it has been looked up
  Value quote;
  std::string text;
};

inline constexpr std::size_t most_items = 50'000'000;
// Of a value, for the functions that go through one by recursion.
inline constexpr int most_depth = 10'000;

inline Value small(std::int64_t number) { return {Tag::integer, number}; }
inline Value boolean(bool truth) { return {Tag::boolean, std::int64_t{truth ? 1 : 0}}; }
inline Value nil() { return {Tag::nil, std::int64_t{0}}; }
inline Value nothing() { return {Tag::nothing, std::int64_t{0}}; }
// The name must outlive the value, and be the only one with its text.
inline Value quote(const std::string& name) { return {Tag::quote, reinterpret_cast<std::intptr_t>(&name)}; }
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline const std::string& quote_name(const Value& value) { return *reinterpret_cast<std::string*>(value.payload()); }

// It has no items yet.
Value make_cell(Tag tag, std::size_t capacity, const Shape* shape = nullptr);
Value make_list(Tag tag, Values items, const Shape* shape = nullptr);
// Shares the items of a sequence or set, or the keys of a map.
Value make_view(Tag tag, const Value& whole, std::size_t first, std::size_t count);
// Copies the cell unless `value` alone has it, with room for `more` items, and forgets what was known about it.
Cell& make_own(Value& value, std::size_t more = 0);

// To a cell that make_cell or make_own has given room.
inline void add_item(Cell& cell, Value item) { new (cell.items + cell.size++) Value(std::move(item)); }
inline void add_entry(Cell& map, Value key, Value value) {
  new (map.items + map.capacity + map.size) Value(std::move(value));
  add_item(map, std::move(key));
}

int compare_slowly(const Value& left, const Value& right, int depth);
// A total order: numbers by size, names by their text, lists as in a dictionary.
inline int compare(const Value& left, const Value& right, int depth = 0) {
  if (left.word() == right.word()) return 0;
  if (left.tag() == right.tag() && left.tag() <= Tag::character) return left.word() < right.word() ? -1 : 1;
  return compare_slowly(left, right, depth);
}
struct ValueOrder {
  bool operator()(const Value& left, const Value& right) const { return compare(left, right) < 0; }
};

bool are_equal(const Value& left, const Value& right);
void check_depth(int depth);

// "5 is not a set"
[[noreturn]] void fail_as_not(const Value& value, std::string_view wanted);

}  // namespace hanrei::vdm::exec

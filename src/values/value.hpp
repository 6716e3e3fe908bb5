#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace hanrei::values {

enum class Kind : std::uint8_t {
  // These stand in the Value itself.
  integer,
  boolean,
  character,
  symbol,  // a name that the notation has numbered
  // These are a tag and a list of items in a Store.
  compound,  // items joined end to end, such as a constructor and its fields
  tuple,
  sequence,
  set,       // in order, without repeats
  map,       // a key, its value, and so on, in the order of the keys
  first_own  // a notation numbers its own kinds, such as functions, from here
};

// One word. Values are interned, so two that are not provisional are equal exactly when their words are.
class Value {
 public:
  static constexpr std::int64_t largest_integer = (std::int64_t{1} << 55U) - 1;

  constexpr Value() = default;
  constexpr Value(Kind kind, std::int64_t number, bool is_provisional = false)
      : word_((static_cast<std::uint64_t>(number) << 8U) | (is_provisional ? provisional : 0U) |
              static_cast<std::uint64_t>(kind)) {}

  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): a notation has more kinds
  [[nodiscard]] constexpr Kind kind() const { return static_cast<Kind>(word_ & (provisional - 1)); }
  [[nodiscard]] constexpr bool is(Kind wanted) const { return kind() == wanted; }
  [[nodiscard]] constexpr bool is_stored() const { return kind() >= Kind::compound; }
  // It is, or it holds, something that the notation has yet to work out, so it may equal a value with another word.
  [[nodiscard]] constexpr bool is_provisional() const { return (word_ & provisional) != 0; }
  // Of a stored value, its position in the store.
  [[nodiscard]] constexpr std::int64_t number() const { return static_cast<std::int64_t>(word_) >> 8U; }
  [[nodiscard]] constexpr std::uint64_t word() const { return word_; }

  friend constexpr bool operator==(Value, Value) = default;

 private:
  static constexpr std::uint64_t provisional = 128;

  std::uint64_t word_ = 0;
};

using Values = std::span<const Value>;

constexpr Value integer(std::int64_t number) { return {Kind::integer, number}; }
constexpr Value boolean(bool truth) { return {Kind::boolean, truth ? 1 : 0}; }

}  // namespace hanrei::values

template <>
struct std::hash<hanrei::values::Value> {
  std::size_t operator()(hanrei::values::Value value) const noexcept { return value.word(); }
};

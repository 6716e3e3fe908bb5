#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace hanrei::eventb {

// An immutable value, cheap to copy. A predicate, and a formula whose types are not inferred yet, has the kind `none`.
class Type {
 public:
  enum class Kind : std::uint8_t { none, integer, boolean, carrier, set, pair };

  Type() = default;
  static Type integer();
  static Type boolean();
  static Type carrier(std::string name);
  static Type set_of(Type element);
  static Type pair_of(Type left, Type right);
  static Type relation(Type left, Type right);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool is_relation() const { return is(Kind::set) && element().is(Kind::pair); }
  [[nodiscard]] const std::string& name() const;  // of a carrier set
  [[nodiscard]] const Type& element() const;      // of a set
  [[nodiscard]] const Type& left() const;         // of a pair
  [[nodiscard]] const Type& right() const;
  // "ℙ(BOOK × ℤ)". Equal types, and no others, have equal texts.
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Type& a, const Type& b);

 private:
  struct Parts;

  Type(Kind kind, std::shared_ptr<const Parts> parts);

  Kind kind_ = Kind::none;
  std::shared_ptr<const Parts> parts_;
};

struct Symbol {
  std::string name;
  Type type;

  friend bool operator==(const Symbol&, const Symbol&) = default;
};

}  // namespace hanrei::eventb

#include "notations/eventb/formulas/type.hpp"

#include <cassert>

namespace hanrei::eventb {

struct Type::Parts {
  std::string name;
  Type left;
  Type right;
};

Type::Type(Kind kind, std::shared_ptr<const Parts> parts) : kind_(kind), parts_(std::move(parts)) {}

Type Type::integer() { return {Kind::integer, nullptr}; }
Type Type::boolean() { return {Kind::boolean, nullptr}; }
Type Type::carrier(std::string name) { return {Kind::carrier, std::make_shared<Parts>(Parts{std::move(name)})}; }
Type Type::set_of(Type element) { return {Kind::set, std::make_shared<Parts>(Parts{{}, std::move(element)})}; }

Type Type::pair_of(Type left, Type right) {
  return {Kind::pair, std::make_shared<Parts>(Parts{{}, std::move(left), std::move(right)})};
}

Type Type::relation(Type left, Type right) { return set_of(pair_of(std::move(left), std::move(right))); }

const std::string& Type::name() const {
  assert(is(Kind::carrier));
  return parts_->name;
}

const Type& Type::element() const {
  assert(is(Kind::set));
  return parts_->left;
}

const Type& Type::left() const {
  assert(is(Kind::pair));
  return parts_->left;
}

const Type& Type::right() const {
  assert(is(Kind::pair));
  return parts_->right;
}

std::string Type::text() const {
  switch (kind_) {
    case Kind::none: break;
    case Kind::integer: return "ℤ";
    case Kind::boolean: return "BOOL";
    case Kind::carrier: return name();
    case Kind::set: return "ℙ(" + element().text() + ")";
    case Kind::pair:
      return left().text() + " × " + (right().is(Kind::pair) ? "(" + right().text() + ")" : right().text());
  }
  return "?";
}

bool operator==(const Type& a, const Type& b) {
  if (a.kind_ != b.kind_) return false;
  return a.parts_ == b.parts_ ||
         (a.parts_->name == b.parts_->name && a.parts_->left == b.parts_->left && a.parts_->right == b.parts_->right);
}

}  // namespace hanrei::eventb

#include "bridges/extraction/contracts/java_terms.hpp"

#include <fmt/format.h>

#include "bridges/extraction/contracts/source_outline.hpp"
#include "bridges/extraction/contracts/usage.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

using eventb::Op;

Phrase infix(const Phrase& left, std::string_view sign, const Phrase& right, Binding binding) {
  // Comparisons do not chain.
  const auto tighter = static_cast<Binding>(static_cast<int>(binding) + 1);
  const bool compares = binding <= Binding::order;
  return {fmt::format("{} {} {}", left.within(compares ? Binding::sum : binding), sign,
                      right.within(compares ? Binding::sum : tighter)),
          binding};
}

Phrase joined(std::span<const Claim> claims, Binding binding) {
  std::vector<std::string> parts;
  parts.reserve(claims.size());
  for (const Claim& claim : claims)
    parts.push_back(claim.yes.binding == binding ? claim.yes.text : claim.yes.within(Binding::equality));
  return {fmt::format("{}", fmt::join(parts, binding == Binding::disjunction ? " || " : " && ")), binding};
}

bool is_big(const Scalar& number) { return number.descriptor.starts_with("Ljava/math/"); }
bool is_boxed(const Scalar& number) { return number.descriptor.starts_with("Ljava/lang/"); }
bool is_number(const Scalar& scalar) {
  return scalar.kind == Leaf::Kind::integer || scalar.kind == Leaf::Kind::decimal;
}

Phrase as_big(const Scalar& number, const std::string& descriptor, TypeNames& names) {
  if (number.descriptor == descriptor) return number.phrase;
  if (is_big(number)) throw Unsayable{};
  const std::string& text = number.phrase.text;
  return Phrase{names.of(descriptor)}.dot(text == "0" ? "ZERO" : text == "1" ? "ONE" : "valueOf(" + text + ")");
}

// The model has a decimal in some unit, so the only whole number that compares with one is zero.
void require_same_kind(const Scalar& left, const Scalar& right) {
  const bool has_zero = left.phrase.text == "0" || right.phrase.text == "0";
  if (left.kind != right.kind && !(has_zero && is_number(left) && is_number(right))) throw Unsayable{};
}

Claim by_order(const Phrase& left, Op relation, const Phrase& right) {
  return related(left.dot("compareTo(" + right.text + ")"), relation, {"0"});
}

Claim by_equals(const Scalar& left, Op relation, const Scalar& right) {
  const Claim equal = claim_of(left.phrase.dot("equals(" + right.phrase.text + ")"));
  return relation == Op::equal ? equal : equal.denied();
}

Claim compared_moments(const Scalar& left, Op relation, const Scalar& right) {
  if (left.descriptor != right.descriptor) throw Unsayable{};
  if (relation == Op::equal || relation == Op::not_equal || !left.descriptor.starts_with("Ljava/time/") ||
      contains(left.descriptor, "Duration"))
    return by_order(left.phrase, relation, right.phrase);
  const bool is_before = relation == Op::less || relation == Op::greater_equal;
  const Claim strict =
      claim_of(left.phrase.dot(fmt::format("is{}({})", is_before ? "Before" : "After", right.phrase.text)));
  return relation == Op::less || relation == Op::greater ? strict : strict.denied();
}

}  // namespace

Claim claim_of(Phrase phrase) {
  Phrase no{"!" + phrase.within(Binding::primary), Binding::unary};
  return {std::move(phrase), std::move(no)};
}

Claim related(const Phrase& left, Op relation, const Phrase& right) {
  // In the order of Op, each with its opposite.
  static constexpr std::array<std::array<std::string_view, 2>, 6> signs{
      {{"==", "!="}, {"!=", "=="}, {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}}};
  const auto [sign, opposite] = signs.at(static_cast<int>(relation) - static_cast<int>(Op::equal));
  const Binding binding = relation <= Op::not_equal ? Binding::equality : Binding::order;
  return {infix(left, sign, right, binding), infix(left, opposite, right, binding)};
}

Claim either(std::span<const Claim> claims) {
  return claims.size() == 1 ? claims[0] : claim_of(joined(claims, Binding::disjunction));
}

Claim both(std::span<const Claim> claims) {
  return claims.size() == 1 ? claims[0] : claim_of(joined(claims, Binding::conjunction));
}

TypeNames::TypeNames(const CodeBase& code, const Class& root, bool in_full)
    : code_(code), root_(root), in_full_(in_full) {
  if (root.source == nullptr || in_full) return;
  for (const Import& import : head_of(root.source->text).imports) imported_.insert(import.name);
}

std::string TypeNames::of(std::string_view descriptor) {
  if (!descriptor.starts_with('L')) return java::source_name(descriptor);
  const std::string_view name = descriptor.substr(1, descriptor.size() - 2);
  std::string full = replace_all(java::dotted(name), "$", ".");
  if (in_full_) return full;
  if (name.starts_with(root_.name + "$")) return full.substr(root_.name.size() + 1);
  if (imported_.contains(full)) return full.substr(full.rfind('.') + 1);
  const std::string_view package = package_of(name);
  const std::string outer = java::dotted(top_level_of(name));
  const std::string simple = outer.substr(package.size());
  const auto is_rival = [&](const std::string& other) { return other != outer && other.ends_with("." + simple); };
  const bool is_near = package == package_of(root_.name);
  if (std::ranges::any_of(imported_, is_rival) || std::ranges::any_of(wanted_, is_rival) ||
      code_.find(root_.name + "$" + simple) != nullptr ||
      (!is_near && code_.find(std::string(package_of(root_.name)) + simple) != nullptr))
    return full;
  if (!is_near && package != "java/lang/" && !imported_.contains(outer) &&
      !imported_.contains(java::dotted(package) + "*"))
    wanted_.insert(outer);
  return full.substr(package.size());
}

Claim compared(const Scalar& left, Op relation, const Scalar& right, TypeNames& names) {
  require_same_kind(left, right);
  if (left.kind == Leaf::Kind::moment) return compared_moments(left, relation, right);
  if (left.kind == Leaf::Kind::token) return by_equals(left, relation, right);
  if (left.kind == Leaf::Kind::boolean && is_one_of(right.phrase.text, {"true", "false"})) {
    const Claim plain = claim_of(left.phrase);
    return (right.phrase.text == "true") == (relation == Op::equal) ? plain : plain.denied();
  }
  if (is_big(left) && right.phrase.text == "0") return related(left.phrase.dot("signum()"), relation, right.phrase);
  if (is_big(left) || is_big(right)) {
    const std::string& type = is_big(left) ? left.descriptor : right.descriptor;
    return by_order(as_big(left, type, names), relation, as_big(right, type, names));
  }
  if (relation > Op::not_equal || !is_boxed(left) || !is_boxed(right))
    return related(left.phrase, relation, right.phrase);
  if (left.descriptor != right.descriptor) throw Unsayable{};
  return by_equals(left, relation, right);
}

Scalar calculated(const Scalar& left, Op operation, const Scalar& right, TypeNames& names) {
  const bool multiplies = operation == Op::multiply;
  if (!multiplies) require_same_kind(left, right);
  if (!is_number(left) || !is_number(right) ||
      (multiplies && left.kind == Leaf::Kind::decimal && right.kind == left.kind))
    throw Unsayable{};
  const Leaf::Kind kind = std::max(left.kind, right.kind);
  const std::string_view sign = multiplies ? "*" : operation == Op::add ? "+" : "-";
  if (!is_big(left) && !is_big(right))
    return {infix(left.phrase, sign, right.phrase, multiplies ? Binding::product : Binding::sum), kind, "J"};
  const std::string& type = is_big(left) ? left.descriptor : right.descriptor;
  const std::string_view method = multiplies ? "multiply" : operation == Op::add ? "add" : "subtract";
  return {as_big(left, type, names).dot(fmt::format("{}({})", method, as_big(right, type, names).text)), kind, type};
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char16_t unit : java::utf16_of(text)) {
    const auto code = static_cast<unsigned>(unit);
    if (unit == '"' || unit == '\\') literal += '\\';
    literal += code < 0x20   ? fmt::format("\\{:03o}", code)
               : code < 0x7F ? std::string(1, static_cast<char>(unit))
                             : fmt::format("\\u{:04x}", code);
  }
  return literal + '"';
}

}  // namespace hanrei::contracts

#include "notations/csp/types/types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/csp/evaluation/large_stack.hpp"

namespace hanrei::csp {

Type Types::make(Form form, std::vector<Type> parts, std::uint32_t subject) {
  constexpr std::size_t most_nodes = 8'000'000;
  if (nodes_.size() % 4096 == 0) budget_.check();
  if (nodes_.size() > most_nodes || is_stack_spent()) throw TypeClash{"the types grow too large here"};
  const auto type = static_cast<Type>(nodes_.size());
  nodes_.push_back({.form = form, .subject = subject, .link = type, .parts = std::move(parts)});
  return type;
}

Type Types::find(Type type) {
  for (;;) {
    Type& link = nodes_[static_cast<std::size_t>(type)].link;
    if (link == type) return type;
    type = link = nodes_[static_cast<std::size_t>(link)].link;
  }
}

std::vector<Type> Types::fields(Type type) {
  constexpr std::size_t most_fields = 10'000;
  if (form(type) != Form::dot) return {find(type)};
  std::vector<Type> all;
  for (const Type part : at(type).parts) std::ranges::copy(fields(part), std::back_inserter(all));
  if (all.size() > most_fields) throw TypeClash{"this has more than 10,000 fields"};
  return all;
}

void Types::for_each_variable(Type type, const std::function<void(Type)>& visit) {
  const std::uint32_t mark = ++visits_;
  bool is_closed = true;
  for (std::vector<Type> open{type}; !open.empty();) {
    const Type next = find(open.back());
    open.pop_back();
    if (at(next).is_closed || std::exchange(at(next).visit, mark) == mark) continue;
    is_closed &= form(next) != Form::variable;
    if (form(next) == Form::variable) visit(next);
    std::ranges::copy(at(next).parts, std::back_inserter(open));
  }
  at(type).is_closed = is_closed;
}

void Types::bind(Type variable, Type type) {
  for_each_variable(type, [&](Type inner) {
    if (inner == variable) throw TypeClash{"this would need a type that contains itself"};
  });
  require(type, at(variable).subject);
  at(variable).link = type;
}

void Types::unify(Type left, Type right) {
  left = find(left);
  right = find(right);
  if (left == right) return;
  if (form(left) == Form::variable) {
    bind(left, right);
    return;
  }
  if (form(right) == Form::variable) {
    bind(right, left);
    return;
  }
  const Node& ours = at(left);
  const Node& theirs = at(right);
  if (ours.form != theirs.form || ours.form == Form::rigid || ours.subject != theirs.subject) throw TypeClash{};
  if (ours.form == Form::dot) {
    unify_fields(left, right);
    return;
  }
  if (ours.parts.size() != theirs.parts.size()) throw TypeClash{};
  for (std::size_t i = 0; i < ours.parts.size(); ++i) unify(ours.parts[i], theirs.parts[i]);
  at(left).link = find(right);
}

// A variable that comes last stands for all the remaining fields.
void Types::unify_fields(Type left, Type right) {
  std::vector<Type> ours = fields(left);
  std::vector<Type> theirs = fields(right);
  unify(ours.front(), theirs.front());
  ours.erase(ours.begin());
  theirs.erase(theirs.begin());
  unify(dotted(std::move(ours)), dotted(std::move(theirs)));
}

void Types::require(Type type, std::uint8_t traits) {
  for (const Trait trait : {collectable, equatable, ordered, complete}) {
    if ((traits & trait) != 0) require_one(type, trait);
  }
}

void Types::require_one(Type type, Trait trait) {
  Node& node = at(type);
  if ((node.known_traits & trait) != 0) return;
  bool has_it = true;
  Trait of_parts = trait;
  switch (node.form) {
    case Form::variable: node.subject |= trait; return;
    case Form::rigid: has_it = trait == complete || (node.subject & ~unsigned{complete}) >= trait; break;
    case Form::process: has_it = trait == collectable || trait == complete; break;
    case Form::function: has_it = false; break;
    case Form::dotable: has_it = trait <= equatable; break;
    case Form::set:
    case Form::sequence: of_parts = trait == ordered ? equatable : trait; break;
    case Form::boolean:
    case Form::event:
    case Form::dot:
    case Form::datatype: has_it = trait != ordered; break;
    default: break;
  }
  if (!has_it) {
    throw TypeClash{fmt::format("a value of type {} {}", show(type),
                                trait == collectable ? "cannot be in a set"
                                : trait == equatable ? "cannot be compared for equality"
                                : trait == ordered   ? "cannot be ordered"
                                                     : "cannot be a field, because it is not complete")};
  }
  if (trait != complete || node.form == Form::dot) {
    for (const Type part : node.parts) require_one(part, of_parts);
  }
  if (node.form == Form::datatype && trait == equatable && std::ranges::count(open_datatypes_, node.subject) == 0) {
    open_datatypes_.push_back(node.subject);  // for good: once is enough, and it may be recursive
    for (const Expr& constructor : program_.definitions[node.subject].clauses) {
      if (const auto known = type_of_constructor(constructor.number)) require_one(*known, equatable);
    }
  }
  node.known_traits |= trait;
}

Type Types::instantiate(Type type, std::unordered_map<Type, Type>& copies) {
  constexpr std::size_t most_parts = 100'000;
  type = find(type);
  const Node& node = at(type);
  if (node.is_closed || (node.parts.empty() && node.form != Form::variable)) return type;
  if (copies.size() > most_parts || is_stack_spent())
    throw TypeClash{"a type has more than the limit of 100,000 parts"};
  if (const auto copy = copies.find(type); copy != copies.end()) return copy->second;
  std::vector<Type> parts;
  bool differs = node.form == Form::variable;
  for (const Type part : node.parts) differs |= parts.emplace_back(instantiate(part, copies)) != find(part);
  return copies[type] = differs ? make(node.form, std::move(parts), node.subject) : type;
}

std::string Types::show(Type type) {
  std::vector<Type> variables;
  std::string text;
  write(type, variables, text);
  return text;
}

void Types::write(Type type, std::vector<Type>& variables, std::string& text) {
  constexpr std::size_t longest = 200;
  if (text.size() > longest) return;
  const Node& node = at(type);
  const auto join = [&](std::string_view open, std::span<const Type> parts, std::string_view between,
                        std::string_view close) {
    text += open;
    for (const Type& part : parts) {
      if (text.size() > longest) break;
      if (&part != parts.data()) text += between;
      write(part, variables, text);
    }
    text += close;
  };
  switch (node.form) {
    case Form::variable:
    case Form::rigid:
      if (std::ranges::count(variables, find(type)) == 0) variables.push_back(find(type));
      text += static_cast<char>('a' + ((std::ranges::find(variables, find(type)) - variables.begin()) % 26));
      break;
    case Form::integer: text += "Int"; break;
    case Form::boolean: text += "Bool"; break;
    case Form::character: text += "Char"; break;
    case Form::process: text += "Proc"; break;
    case Form::event: text += "Event"; break;
    case Form::datatype: text += program_.definitions[node.subject].name; break;
    case Form::set: join("{", node.parts, "", "}"); break;
    case Form::sequence: join("<", node.parts, "", ">"); break;
    case Form::map: join("(| ", node.parts, " => ", " |)"); break;
    case Form::tuple: join("(", node.parts, ", ", ")"); break;
    case Form::dot: join("", node.parts, ".", ""); break;
    case Form::dotable: join("", node.parts, "=>", ""); break;
    case Form::function:
      join("(", std::span(node.parts).first(node.parts.size() - 1), ", ", ") -> ");
      write(node.parts.back(), variables, text);
  }
}

}  // namespace hanrei::csp

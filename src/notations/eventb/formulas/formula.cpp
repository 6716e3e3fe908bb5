#include "notations/eventb/formulas/formula.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <set>

#include "notations/eventb/formulas/operators.hpp"

namespace hanrei::eventb {
namespace {

using PatternTypes = std::array<Type, 4>;

char take_letter(std::string_view& pattern) {
  const char letter = pattern.front();
  pattern.remove_prefix(1);
  return letter;
}

void match_pattern(std::string_view& pattern, const Type& type, PatternTypes& variables) {
  const char letter = take_letter(pattern);
  if (letter == 'P') {
    match_pattern(pattern, type.element(), variables);
  } else if (letter == 'X' || letter == 'R') {
    const Type& pair = letter == 'R' ? type.element() : type;
    match_pattern(pattern, pair.left(), variables);
    match_pattern(pattern, pair.right(), variables);
  } else if (letter >= 'a') {
    variables[letter - 'a'] = type;
  }
}

Type fill_pattern(std::string_view& pattern, const PatternTypes& variables) {
  const char letter = take_letter(pattern);
  switch (letter) {
    case '.': return {};
    case 'Z': return Type::integer();
    case 'B': return Type::boolean();
    case 'P': return Type::set_of(fill_pattern(pattern, variables));
    case 'X':
    case 'R': {
      const Type left = fill_pattern(pattern, variables);
      const Type pair = Type::pair_of(left, fill_pattern(pattern, variables));
      return letter == 'R' ? Type::set_of(pair) : pair;
    }
    default: return variables[letter - 'a'];
  }
}

Type result_type(Op op, const std::vector<Formula>& operands) {
  if (is_predicate(op)) return {};
  PatternTypes variables;
  for (std::size_t i = 0; i < std::min<std::size_t>(operands.size(), 2); ++i) {
    std::string_view pattern = operand_pattern(op, i);
    match_pattern(pattern, operands[i]->type, variables);
  }
  std::string_view pattern = result_pattern(op);
  return fill_pattern(pattern, variables);
}

Formula junction_of(Op op, Op unit, Op zero, const std::vector<Formula>& predicates) {
  std::vector<Formula> parts;
  for (const Formula& predicate : predicates) {
    if (predicate->op == zero) return predicate;
    if (predicate->op == op) {
      parts.insert(parts.end(), predicate->operands.begin(), predicate->operands.end());
    } else if (predicate->op != unit) {
      parts.push_back(predicate);
    }
  }
  if (parts.empty()) return make(unit);
  return parts.size() == 1 ? parts.front() : make(op, std::move(parts));
}

bool binds(const Node& node, std::string_view name) {
  return std::ranges::any_of(node.bound, [&](const Symbol& symbol) { return symbol.name == name; });
}

void collect_free(const Formula& formula, std::multiset<std::string_view>& hidden, std::vector<Symbol>& found) {
  if (formula->op == Op::identifier && !hidden.contains(formula->name)) {
    hidden.insert(formula->name);
    found.push_back({formula->name, formula->type});
  }
  for (const Symbol& symbol : formula->bound) hidden.insert(symbol.name);
  for (const Formula& operand : formula->operands) collect_free(operand, hidden, found);
  for (const Symbol& symbol : formula->bound) hidden.erase(hidden.find(symbol.name));
}

// Whether a binder of this name would capture something in the formula, once that is printed.
bool uses_name(const Formula& formula, std::string_view name) {
  if (formula->op == Op::identifier || formula->op == Op::carrier) return formula->name == name;
  return !binds(*formula, name) &&
         std::ranges::any_of(formula->operands, [&](const Formula& operand) { return uses_name(operand, name); });
}

Formula substitute_under_binder(const Formula& formula, const Substitution& substitution) {
  Substitution inner;
  for (const Symbol& symbol : free_identifiers(formula)) {
    if (const auto found = substitution.find(symbol.name); found != substitution.end()) inner.insert(*found);
  }
  if (inner.empty()) return formula;
  const auto is_brought_in = [&](const std::string& name) {
    return std::ranges::any_of(inner, [&](const auto& entry) { return uses_name(entry.second, name); });
  };
  Node node = *formula;
  for (Symbol& symbol : node.bound) {
    if (!is_brought_in(symbol.name)) continue;
    const std::string old_name = symbol.name;
    std::string name;
    for (int i = 0; name.empty() || is_brought_in(name) || uses_name(formula, name) || binds(node, name); ++i)
      name = old_name.substr(0, old_name.find('\'')) + std::to_string(i);
    symbol.name = name;
    inner[old_name] = identifier(symbol);
  }
  for (Formula& operand : node.operands) operand = substitute(operand, inner);
  return std::make_shared<Node>(std::move(node));
}

}  // namespace

Formula make(Op op, std::vector<Formula> operands) { return make_binder(op, {}, std::move(operands)); }

Formula make_binder(Op op, std::vector<Symbol> bound, std::vector<Formula> operands) {
  if ((op == Op::for_all || op == Op::exists) &&
      (bound.empty() || operands[0]->op == Op::truth || operands[0]->op == Op::falsity))
    return operands[0];
  Type type = result_type(op, operands);
  return std::make_shared<Node>(Node{op, std::move(type), {}, std::move(operands), std::move(bound)});
}

Formula make_atom(Op op, Type type, std::string name) {
  return std::make_shared<Node>(Node{op, std::move(type), std::move(name)});
}

Formula identifier(const Symbol& symbol) { return make_atom(Op::identifier, symbol.type, symbol.name); }

Formula number(std::int64_t value) {
  const Formula digits = make_atom(Op::number, Type::integer(), std::to_string(value).substr(value < 0 ? 1 : 0));
  return value < 0 ? make(Op::minus, {digits}) : digits;
}

Formula with_operands(const Formula& formula, std::vector<Formula> operands) {
  return std::make_shared<Node>(
      Node{formula->op, formula->type, formula->name, std::move(operands), formula->bound, formula->offset});
}

Formula whole_set(const Type& type) {
  switch (type.kind()) {
    case Type::Kind::integer: return make(Op::integers);
    case Type::Kind::boolean: return make(Op::booleans);
    case Type::Kind::set: return make(Op::power_set, {whole_set(type.element())});
    case Type::Kind::pair: return make(Op::product, {whole_set(type.left()), whole_set(type.right())});
    default: return make_atom(Op::carrier, Type::set_of(type), type.name());
  }
}

Formula all_of(const std::vector<Formula>& predicates) {
  return junction_of(Op::conjunction, Op::truth, Op::falsity, predicates);
}

Formula any_of(const std::vector<Formula>& predicates) {
  return junction_of(Op::disjunction, Op::falsity, Op::truth, predicates);
}

Formula implies(const Formula& premise, const Formula& conclusion) {
  if (premise->op == Op::truth || conclusion->op == Op::truth) return conclusion;
  if (premise->op == Op::falsity || conclusion->op == Op::falsity) return negated(premise);
  return make(Op::implication, {premise, conclusion});
}

Formula negated(const Formula& predicate) {
  static constexpr auto opposites = std::to_array<std::pair<Op, Op>>({{Op::truth, Op::falsity},
                                                                      {Op::equal, Op::not_equal},
                                                                      {Op::less, Op::greater_equal},
                                                                      {Op::greater, Op::less_equal},
                                                                      {Op::member, Op::not_member},
                                                                      {Op::subset, Op::not_subset},
                                                                      {Op::proper_subset, Op::not_proper_subset}});
  if (predicate->op == Op::negation) return predicate->operands[0];
  for (const auto& [one, other] : opposites) {
    if (predicate->op == one || predicate->op == other)
      return make(predicate->op == one ? other : one, predicate->operands);
  }
  return make(Op::negation, {predicate});
}

bool same(const Formula& a, const Formula& b) {
  return a == b || (a->op == b->op && a->name == b->name && a->bound == b->bound &&
                    std::ranges::equal(a->operands, b->operands, same) && (!a->operands.empty() || a->type == b->type));
}

bool is_whole_set(const Formula& set) {
  switch (set->op) {
    case Op::carrier:
    case Op::integers:
    case Op::booleans: return true;
    case Op::power_set:
    case Op::product:
    case Op::relations: return std::ranges::all_of(set->operands, is_whole_set);
    default: return false;
  }
}

std::size_t size_of(const Formula& formula) {
  std::size_t size = 1;
  for (const Formula& operand : formula->operands) size += size_of(operand);
  return size;
}

std::vector<Formula> conjuncts(const Formula& predicate) {
  if (predicate->op != Op::conjunction) return {predicate};
  std::vector<Formula> all;
  for (const Formula& operand : predicate->operands) std::ranges::move(conjuncts(operand), std::back_inserter(all));
  return all;
}

void for_each_node(const Formula& formula, const std::function<void(const Formula&)>& visit) {
  visit(formula);
  for (const Formula& operand : formula->operands) for_each_node(operand, visit);
}

std::vector<Symbol> free_identifiers(const Formula& formula) {
  std::multiset<std::string_view> hidden;
  std::vector<Symbol> found;
  collect_free(formula, hidden, found);
  return found;
}

bool mentions(const Formula& formula, std::string_view name) {
  if (formula->op == Op::identifier) return formula->name == name;
  return !binds(*formula, name) &&
         std::ranges::any_of(formula->operands, [&](const Formula& operand) { return mentions(operand, name); });
}

Formula substitute(const Formula& formula, const Substitution& substitution) {
  if (formula->op == Op::identifier) {
    const auto found = substitution.find(formula->name);
    return found == substitution.end() ? formula : found->second;
  }
  if (!formula->bound.empty()) return substitute_under_binder(formula, substitution);
  std::vector<Formula> operands = formula->operands;
  for (Formula& operand : operands) operand = substitute(operand, substitution);
  return operands == formula->operands ? formula : with_operands(formula, std::move(operands));
}

Formula before_after(const Assignment& assignment) {
  if (assignment.kind == Assignment::Kind::becomes_such_that) return assignment.values[0];
  const Op relation = assignment.kind == Assignment::Kind::becomes_equal ? Op::equal : Op::member;
  std::vector<Formula> parts(assignment.targets.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = make(relation, {identifier(primed(assignment.targets[i])), assignment.values[i]});
  return all_of(parts);
}

}  // namespace hanrei::eventb

#include "notations/eventb/proof/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "support/nesting.hpp"
#include "support/text.hpp"

namespace hanrei::eventb {
namespace {

// Bounds the recursion, which rewriting makes deeper than the formula.
Nesting deeper(int& depth) {
  constexpr int deepest = 1500;
  return {depth, deepest, [] { throw EncodingTooLarge{}; }};
}

std::size_t width_of(const Type& type) {
  return type.is(Type::Kind::pair) ? width_of(type.left()) + width_of(type.right()) : 1;
}

}  // namespace

std::string Encoding::call(const std::string& function, const std::vector<std::string>& arguments) {
  return arguments.empty() ? function : fmt::format("({} {})", function, fmt::join(arguments, " "));
}

std::string Encoding::joined(bool is_conjunction, std::vector<std::string> parts) {
  const char* unit = is_conjunction ? "true" : "false";
  const char* zero = is_conjunction ? "false" : "true";
  if (std::ranges::count(parts, zero) > 0) return zero;
  std::erase(parts, unit);
  if (parts.size() > 1) return call(is_conjunction ? "and" : "or", parts);
  return parts.empty() ? unit : std::move(parts.front());
}

std::string Encoding::negation(const std::string& text) {
  if (text == "true" || text == "false") return text == "true" ? "false" : "true";
  return text.starts_with("(not ") ? text.substr(5, text.size() - 6) : "(not " + text + ")";
}

void Encoding::spend(std::size_t work) {
  constexpr std::size_t most_work = 100'000'000;  // roughly in bytes copied
  work_ += work + 50;
  if (work_ > most_work) throw EncodingTooLarge{};
}

void Encoding::assert_text(const std::string& text) {
  if (text != "true") assertions_ += "(assert " + text + ")\n";
}

void Encoding::declare(const std::string& name, const std::vector<std::string>& arguments, const std::string& result) {
  if (declared_.insert(name).second)
    declarations_ += fmt::format("(declare-fun {} ({}) {})\n", name, fmt::join(arguments, " "), result);
}

// Numbered in order of use, so that sequents that differ only in names have one script.
std::string Encoding::symbol_for(const std::string& name) {
  const auto [entry, is_new] = names_.try_emplace(name);
  if (is_new) entry->second = fmt::format("v{}", names_.size());
  return entry->second;
}

std::vector<std::string> Encoding::sorts(const Type& type) {
  if (type.is(Type::Kind::integer)) return {"Int"};
  if (type.is(Type::Kind::boolean)) return {"Bool"};
  if (type.is(Type::Kind::pair)) {
    std::vector<std::string> all = sorts(type.left());
    std::ranges::move(sorts(type.right()), std::back_inserter(all));
    return all;
  }
  const std::string sort = symbol_for(":" + type.text());
  if (!declared_.insert(sort).second) return {sort};
  declarations_ += fmt::format("(declare-sort {} 0)\n", sort);
  if (type.is(Type::Kind::set)) {
    std::vector<std::string> arguments = sorts(type.element());
    arguments.push_back(sort);
    declare(sort + "has", arguments, "Bool");
    if (!is_thorough_) return {sort};
    const Formula a = theory_.fresh(type);
    const Formula b = theory_.fresh(type);
    const Formula agree = theory_.for_all(
        type.element(), [&](const Formula& x) { return make(Op::equivalence, {is_in(x, a), is_in(x, b)}); });
    assert_text(binding(true, {{a->name, type}, {b->name, type}}, predicate(implies(agree, equals(a, b)))));
  }
  return {sort};
}

bool Encoding::is_set_term(const Formula& set) const {
  return set->op == Op::identifier ? is_fresh(set->name) : set->op == Op::apply && !theory_.cases_of(set);
}

std::string Encoding::predicate(const Formula& formula) {
  const Nesting nesting = deeper(depth_);
  const Node& node = *formula;
  const auto compared = [&](const char* relation) { return call(relation, {term(node[0]), term(node[1])}); };
  std::string text;
  switch (node.op) {
    case Op::truth: return "true";
    case Op::falsity: return "false";
    case Op::negation: text = negation(predicate(node[0])); break;
    case Op::conjunction:
    case Op::disjunction: {
      std::vector<std::string> parts(node.operands.size());
      std::ranges::transform(node.operands, parts.begin(), [&](const Formula& part) { return predicate(part); });
      text = joined(node.op == Op::conjunction, std::move(parts));
      break;
    }
    case Op::implication: text = joined(false, {negation(predicate(node[0])), predicate(node[1])}); break;
    case Op::equivalence: text = call("=", {predicate(node[0]), predicate(node[1])}); break;
    case Op::for_all:
    case Op::exists: text = quantifier(formula); break;
    case Op::less: text = compared("<"); break;
    case Op::less_equal: text = compared("<="); break;
    case Op::greater: text = compared(">"); break;
    case Op::greater_equal: text = compared(">="); break;
    case Op::finite: text = measure(node[0], true); break;
    case Op::equal: text = equation(formula); break;
    case Op::partition: text = partition(formula); break;
    default: {
      const Formula simpler = theory_.expand(formula);
      return simpler ? predicate(simpler) : membership(node[0], node[1]);
    }
  }
  spend(text.size());
  return text;
}

std::string Encoding::equation(const Formula& formula) {
  const Node& node = *formula;
  const bool are_terms = node[0]->type.is(Type::Kind::set) && is_set_term(node[0]) && is_set_term(node[1]);
  if (const Formula simpler = are_terms ? nullptr : theory_.expand(formula)) return predicate(simpler);
  const std::vector<std::string> sides{term(node[0]), term(node[1])};
  return sides[0] == sides[1] ? "true" : call("=", sides);
}

// An enumeration, without a clause for each two elements.
std::string Encoding::partition(const Formula& formula) {
  std::vector<Formula> items;
  for (const Formula& part : std::span(formula->operands).subspan(1)) {
    if (part->op == Op::extension && part->operands.size() == 1) items.push_back(part->operands[0]);
  }
  if (items.size() < 2 || items.size() + 1 < formula->operands.size() || width_of(items[0]->type) > 1)
    return predicate(theory_.expand(formula));
  std::vector<std::string> values(items.size());
  std::ranges::transform(items, values.begin(), [&](const Formula& item) { return term(item); });
  return joined(true, {call("distinct", values), predicate(equals(formula->operands[0], make(Op::extension, items)))});
}

std::string Encoding::membership(const Formula& element, const Formula& set) {
  std::vector<std::string> arguments = terms(element);
  if (is_set_term(set)) {
    arguments.push_back(term(set));
    return call(sorts(set->type).front() + "has", arguments);
  }
  const Formula& named = set->op == Op::domain ? set->operands[0] : set;
  assert(named->op == Op::identifier);
  const std::string name = symbol_for(named->name);
  declare(name, sorts(element->type), "Bool");
  return call(name, arguments);
}

std::vector<std::string> Encoding::terms(const Formula& expression) {
  const Nesting nesting = deeper(depth_);
  const Node& node = *expression;
  std::vector<std::string> all;
  if (node.op == Op::apply) {
    all = application(expression);
  } else if (node.type.is(Type::Kind::set) && !is_set_term(expression)) {
    all = {set_term(expression)};
  } else if (node.op == Op::identifier) {
    all = identifier_terms(expression);
  } else if (node.op == Op::maplet) {
    all = terms(node[0]);
    std::ranges::move(terms(node[1]), std::back_inserter(all));
  } else {
    all = {arithmetic(expression)};
  }
  for (const std::string& text : all) spend(text.size());
  return all;
}

std::vector<std::string> Encoding::identifier_terms(const Formula& identifier) {
  if (is_fresh(identifier->name)) return {symbol_for(identifier->name)};
  std::vector<std::string> all;
  for (const std::string& sort : sorts(identifier->type)) {
    const std::string name = fmt::format("{}_{}", symbol_for(identifier->name), all.size());
    declare(name, {}, sort);
    all.push_back(name);
  }
  return all;
}

std::vector<std::string> Encoding::application(const Formula& expression) {
  const Formula& function = expression->operands[0];
  const Formula& argument = expression->operands[1];
  if (const auto cases = theory_.cases_of(expression)) {
    const std::string condition = cases->condition ? predicate(cases->condition) : "true";
    if (condition == "false") return terms(cases->otherwise);
    std::vector<std::string> all = terms(cases->then);
    if (condition == "true") return all;
    const std::vector<std::string> others = terms(cases->otherwise);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = call("ite", {condition, all[i], others[i]});
    return all;
  }
  if (function->op == Op::first_projection || function->op == Op::second_projection) {
    const std::vector<std::string> both = terms(argument);
    const auto middle = both.begin() + static_cast<std::ptrdiff_t>(width_of(argument->type.left()));
    return function->op == Op::first_projection ? std::vector(both.begin(), middle) : std::vector(middle, both.end());
  }
  if (function->op != Op::identifier || !theory_.is_function(function)) return chosen_value(function, argument);
  const std::vector<std::string> arguments = terms(argument);
  std::vector<std::string> all;
  for (const std::string& sort : sorts(expression->type)) {
    const std::string name = fmt::format("{}_{}", symbol_for(function->name), all.size());
    declare(name, sorts(argument->type), sort);
    all.push_back(call(name, arguments));
  }
  return all;
}

std::string Encoding::arithmetic(const Formula& expression) {
  const Node& node = *expression;
  const auto binary = [&](const char* function) { return call(function, {term(node[0]), term(node[1])}); };
  switch (node.op) {
    case Op::number: return node.name;
    case Op::true_value: return "true";
    case Op::false_value: return "false";
    case Op::bool_of: return predicate(node[0]);
    case Op::minus: return call("-", {term(node[0])});
    case Op::add: return binary("+");
    case Op::subtract: return binary("-");
    case Op::multiply: return binary("*");
    case Op::modulo: return binary("mod");
    case Op::divide: {  // SMT-LIB's leaves a remainder that is never negative
      const std::string dividend = term(node[0]);
      return fmt::format("(ite (>= {0} 0) (div {0} {1}) (- (div (- {0}) {1})))", dividend, term(node[1]));
    }
    case Op::power: return power(node);
    case Op::cardinality: return measure(node[0], false);
    default: assert(node.op == Op::minimum || node.op == Op::maximum); return extreme(expression);
  }
}

std::string Encoding::power(const Node& node) {
  constexpr std::int64_t most_factors = 256;
  const std::string base = term(node[0]);
  const std::string exponent = term(node[1]);
  if (const auto factors = parse_integer(exponent); factors && *factors <= most_factors) {
    spend(base.size() * *factors);
    return *factors == 0 ? "1" : *factors == 1 ? base : call("*", std::vector(*factors, base));
  }
  if (!declared_.contains("raised")) {
    declare("raised", {"Int", "Int"}, "Int");
    assert_text(
        "(forall ((a Int) (n Int)) (! (=> (>= n 0) (and (= (raised a n) (ite (= n 0) 1 (* a (raised a (- n 1)))))"
        " (=> (>= a 0) (>= (raised a n) (ite (> a 0) 1 0))))) :pattern ((raised a n))))");
  }
  return call("raised", {base, exponent});
}

}  // namespace hanrei::eventb

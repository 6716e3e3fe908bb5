#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "notations/eventb/proof/encoding.hpp"

// A variable that an equation fixes is replaced by its value, which spares the solver from guessing it.
namespace hanrei::eventb {
namespace {

bool mentions_any(const Formula& formula, const std::vector<Symbol>& variables) {
  return std::ranges::any_of(variables, [&](const Symbol& variable) { return mentions(formula, variable.name); });
}

bool is_variable(const Formula& formula, const std::vector<Symbol>& variables) {
  return formula->op == Op::identifier && std::ranges::count(variables, formula->name, &Symbol::name) > 0;
}

// Whether it lists a few values for a variable.
bool is_short_list(const Formula& condition, const std::vector<Symbol>& variables) {
  constexpr std::size_t most_cases = 8;
  const auto fixes = [&](const Formula& option) {
    return option->op == Op::equal && mentions_any(option->operands[0], variables) &&
           !mentions_any(option->operands[1], variables) &&
           (option->operands[0]->op == Op::maplet || option->operands[0]->op == Op::identifier);
  };
  return condition->op == Op::disjunction && condition->operands.size() <= most_cases &&
         std::ranges::all_of(condition->operands, fixes);
}

}  // namespace

std::string Encoding::binding(bool is_universal, const std::vector<Symbol>& variables, const std::string& body) {
  if (variables.empty() || body == "true" || body == "false") return body;
  std::string list;
  for (const Symbol& variable : variables)
    list += fmt::format("({} {})", symbol_for(variable.name), sorts(variable.type).front());
  return fmt::format("({} ({}) {})", is_universal ? "forall" : "exists", list, body);
}

void Encoding::add_condition(Quantified& quantified, const Formula& condition) {
  const Node& node = *condition;
  spend(0);
  if (node.op == Op::conjunction) {
    for (const Formula& part : node.operands) add_condition(quantified, part);
    return;
  }
  if (node.op == Op::exists) {
    const Node inner = theory_.opened(condition);
    quantified.variables.insert(quantified.variables.end(), inner.bound.begin(), inner.bound.end());
    add_condition(quantified, inner[0]);
    return;
  }
  const bool may_fix = node.op == Op::member || (node.op == Op::equal && node[0]->type.is(Type::Kind::pair));
  if (const Formula simpler = may_fix ? theory_.expand(condition) : nullptr) {
    add_condition(quantified, simpler);
  } else if (node.op != Op::truth) {
    quantified.conditions.push_back(condition);
  }
}

bool Encoding::eliminate_variable(Quantified& quantified) {
  for (const Formula& condition : quantified.conditions) {
    for (std::size_t side = 0; condition->op == Op::equal && side < 2; ++side) {
      const Formula variable = condition->operands[side];
      const Formula value = condition->operands[1 - side];
      if (!is_variable(variable, quantified.variables) || mentions(value, variable->name)) continue;
      const Substitution fixed{{variable->name, value}};
      std::erase_if(quantified.variables, [&](const Symbol& symbol) { return symbol.name == variable->name; });
      quantified.body = substitute(quantified.body, fixed);
      spend(size_of(quantified.body));
      for (const Formula& other : std::exchange(quantified.conditions, {})) {
        const Formula changed = substitute(other, fixed);
        spend(size_of(changed));
        if (changed->op != Op::equal || !same(changed->operands[0], changed->operands[1]))
          add_condition(quantified, changed);
      }
      return true;
    }
  }
  return false;
}

std::string Encoding::quantifier(const Formula& formula) {
  const bool is_universal = formula->op == Op::for_all;
  Quantified quantified{is_universal, {}, {}, is_universal ? formula : make(Op::truth)};
  if (!is_universal) add_condition(quantified, formula);
  while (quantified.body->op == Op::for_all || quantified.body->op == Op::implication) {
    const Node node = theory_.opened(quantified.body);
    quantified.variables.insert(quantified.variables.end(), node.bound.begin(), node.bound.end());
    if (node.op == Op::implication) add_condition(quantified, node[0]);
    quantified.body = node.operands.back();
  }
  return quantifier(std::move(quantified));
}

std::string Encoding::quantifier(Quantified quantified) {
  while (eliminate_variable(quantified)) spend(0);
  const bool is_universal = quantified.is_universal;
  std::vector<std::string> parts;
  const auto list = std::ranges::find_if(
      quantified.conditions, [&](const Formula& each) { return is_short_list(each, quantified.variables); });
  if (list != quantified.conditions.end() && quantified.variables.size() <= 3) {
    const Formula options = std::move(*list);
    quantified.conditions.erase(list);
    for (const Formula& option : options->operands) {
      Quantified one = quantified;
      add_condition(one, option);
      parts.push_back(quantifier(std::move(one)));
    }
    return joined(is_universal, std::move(parts));
  }
  for (const Formula& condition : quantified.conditions)
    parts.push_back(is_universal ? negation(predicate(condition)) : predicate(condition));
  parts.push_back(predicate(quantified.body));
  std::erase_if(quantified.variables, [&](const Symbol& variable) { return !names_.contains(variable.name); });
  for (const Symbol& variable : quantified.variables) {
    if (variable.type.is(Type::Kind::set)) bound_set_types_.insert(variable.type.text());
  }
  return binding(is_universal, quantified.variables, joined(!is_universal, std::move(parts)));
}

}  // namespace hanrei::eventb

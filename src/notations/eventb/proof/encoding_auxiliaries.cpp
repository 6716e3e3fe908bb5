#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "notations/eventb/proof/encoding.hpp"

// What SMT-LIB has no word for becomes a new function with an axiom.
namespace hanrei::eventb {
namespace {

void append_key(const Formula& formula, std::string& key) {
  key += fmt::format("({} {}", static_cast<int>(formula->op), formula->name);
  for (const Symbol& symbol : formula->bound) key += " " + symbol.name + ":" + symbol.type.text();
  if (formula->operands.empty()) key += ":" + formula->type.text();
  for (const Formula& operand : formula->operands) append_key(operand, key);
  key += ')';
}

std::vector<Symbol> bound_outside(const Formula& formula) {
  std::vector<Symbol> symbols = free_identifiers(formula);
  std::erase_if(symbols, [](const Symbol& symbol) { return !is_fresh(symbol.name); });
  return symbols;
}

}  // namespace

Encoding::Auxiliary Encoding::auxiliary(char kind, const Formula& expression, const Definition& define) {
  // A set that is a term is itself the argument, so that equal sets get equal results.
  const bool is_term = expression->type.is(Type::Kind::set) && is_set_term(expression);
  const Formula subject = is_term ? theory_.fresh(expression->type) : expression;
  Auxiliary use;
  Substitution numbered;
  for (const Symbol& parameter : bound_outside(subject)) {
    use.arguments.push_back(term(is_term ? expression : identifier(parameter)));
    numbered[parameter.name] = identifier({fmt::format("?p{}", use.arguments.size()), parameter.type});
  }
  std::string key{'!', kind};
  append_key(substitute(subject, numbered), key);
  spend(key.size());
  const bool is_new = !names_.contains(key);
  use.name = symbol_for(key);
  if (!is_new) return use;

  Auxiliary general{use.name};
  std::vector<Symbol> variables;
  std::vector<std::string> argument_sorts;
  Substitution renamed;
  for (const Symbol& parameter : bound_outside(subject)) {
    const Formula variable = renamed[parameter.name] = theory_.fresh(parameter.type);
    variables.push_back({variable->name, variable->type});
    general.arguments.push_back(term(variable));
    argument_sorts.push_back(sorts(parameter.type).front());
  }
  assert_text(binding(true, variables, define(substitute(subject, renamed), general, argument_sorts)));
  return use;
}

std::string Encoding::set_term(const Formula& set) {
  const std::string sort = sorts(set->type).front();
  const Auxiliary use =
      auxiliary('s', set, [&](const Formula& general, const Auxiliary& self, const auto& argument_sorts) {
        declare(self.name, argument_sorts, sort);
        const Formula x = theory_.fresh(general->type.element());
        std::vector<std::string> arguments = terms(x);
        arguments.push_back(call(self.name, self.arguments));
        return binding(true, free_identifiers(x),
                       call("=", {call(sort + "has", arguments), predicate(is_in(x, general))}));
      });
  return call(use.name, use.arguments);
}

std::vector<std::string> Encoding::chosen_value(const Formula& relation, const Formula& argument) {
  const std::vector<std::string> results = sorts(relation->type.element().right());
  Auxiliary use = auxiliary(
      'a', relation, [&](const Formula& general, const Auxiliary& self, std::vector<std::string> argument_sorts) {
        std::ranges::move(sorts(argument->type), std::back_inserter(argument_sorts));
        for (std::size_t i = 0; i < results.size(); ++i)
          declare(fmt::format("{}_{}", self.name, i), argument_sorts, results[i]);
        return predicate(theory_.for_each(general, [&](const Formula& pair) {
          return is_in(make(Op::maplet, {first_of(pair), make(Op::apply, {general, first_of(pair)})}), general);
        }));
      });
  std::ranges::move(terms(argument), std::back_inserter(use.arguments));
  std::vector<std::string> all(results.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = call(fmt::format("{}_{}", use.name, i), use.arguments);
  return all;
}

std::string Encoding::extreme(const Formula& expression) {
  const Formula& set = expression->operands[0];
  const Op op = expression->op;
  const Auxiliary use = auxiliary(op == Op::minimum ? '<' : '>', set,
                                  [&](const Formula& general, const Auxiliary& self, const auto& argument_sorts) {
                                    declare(self.name, argument_sorts, "Int");
                                    return predicate(extreme_lemma(make(op, {general}), theory_));
                                  });
  return call(use.name, use.arguments);
}

std::string Encoding::count_of(const std::vector<Formula>& candidates, const Formula& set) {
  const auto are_numbers = [](const Formula& a, const Formula& b) {
    return a->op == Op::number && b->op == Op::number;
  };
  std::vector<std::string> ones{"0"};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    std::vector<Formula> is_counted{set ? is_in(candidates[i], set) : make(Op::truth)};
    for (std::size_t j = 0; j < i; ++j) {
      if (!are_numbers(candidates[i], candidates[j]) || same(candidates[i], candidates[j]))
        is_counted.push_back(negated(equals(candidates[i], candidates[j])));
    }
    const std::string condition = predicate(all_of(is_counted));
    ones.push_back(condition == "true" ? "1" : call("ite", {condition, "1", "0"}));
  }
  return ones.size() == 2 ? ones.back() : call("+", ones);
}

std::string Encoding::measure(const Formula& set, bool finiteness) {
  const Node& node = *set;
  const auto counting = [&](const std::vector<Formula>& candidates, const Formula& within) {
    return finiteness ? "true" : count_of(candidates, within);
  };
  if (const auto cases = theory_.cases_of(set)) {
    if (!cases->condition) return measure(cases->then, finiteness);
    return call("ite",
                {predicate(cases->condition), measure(cases->then, finiteness), measure(cases->otherwise, finiteness)});
  }
  if (node.op == Op::empty_set) return finiteness ? "true" : "0";
  if (finiteness && (node.op == Op::integers || node.op == Op::naturals || node.op == Op::naturals1)) return "false";
  if (node.type.element().is(Type::Kind::boolean)) return counting({make(Op::true_value), make(Op::false_value)}, set);
  if (const auto found = limits_.find(node.type.element().text()); found != limits_.end())
    return counting(found->second, set);
  for (std::size_t side = 0; node.op == Op::set_intersection && side < 2; ++side) {
    if (node[side]->op == Op::extension) return counting(node[side]->operands, node[1 - side]);
  }
  const auto is_it = [&](const Formula& other) { return same(other, set); };
  if (bound_outside(set).empty() && std::ranges::none_of(measured_, is_it)) measured_.push_back(set);
  if (node.op == Op::extension) return counting(node.operands, nullptr);
  if (node.op == Op::interval) {
    const std::string low = term(node[0]);
    return finiteness ? "true" : fmt::format("(ite (<= {0} {1}) (+ (- {1} {0}) 1) 0)", low, term(node[1]));
  }
  const Auxiliary use =
      auxiliary('#', set, [&](const Formula& general, const Auxiliary& self, const auto& argument_sorts) {
        declare(self.name + "finite", argument_sorts, "Bool");
        declare(self.name + "card", argument_sorts, "Int");
        return predicate(size_lemma(general, theory_, is_thorough_));
      });
  return call(use.name + (finiteness ? "finite" : "card"), use.arguments);
}

void Encoding::limit(const Type& type, const std::vector<Formula>& values) {
  if (type.is(Type::Kind::carrier)) assume(equals(whole_set(type), make(Op::extension, values)));
  limits_[type.text()] = values;
}

void Encoding::relate_sizes(std::span<const Formula> hypotheses) {
  const auto is_measured = [&](const Formula& set) {
    return std::ranges::any_of(measured_, [&](const Formula& other) { return same(other, set); });
  };
  std::vector<Formula> unused(hypotheses.begin(), hypotheses.end());
  for (int round = 0; round < 3 && !measured_.empty(); ++round) {
    for (const Formula& hypothesis : std::exchange(unused, {})) {
      const Node& node = *hypothesis;
      const bool is_about_one =
          node.op == Op::partition || node.op == Op::equal
              ? std::ranges::any_of(node.operands, is_measured)
              : !node.operands.empty() && (is_measured(node[0]) ||
                                           (node[0]->type.is_relation() && (is_measured(make(Op::domain, {node[0]})) ||
                                                                            is_measured(make(Op::range, {node[0]})))));
      const bool joins_two =
          node.op == Op::member && is_arrow(node[1]->op) && std::ranges::all_of(node[1]->operands, is_measured);
      if (is_about_one || joins_two) {
        assume(size_consequence(hypothesis));
      } else {
        unused.push_back(hypothesis);
      }
    }
  }
  constexpr std::size_t most_compared = 7;  // of one type
  std::map<std::string, std::vector<Formula>> by_type;
  for (const Formula& set : std::vector(measured_)) {
    std::vector<Formula>& earlier = by_type[set->type.text()];
    if (earlier.size() == most_compared) continue;
    for (const Formula& other : earlier) assume(all_of({size_lemma(set, other), size_lemma(other, set)}));
    earlier.push_back(set);
  }
}

void Encoding::offer_sets(const Formula& formula) {
  std::set<std::string> binders;
  for_each_node(formula, [&](const Formula& part) {
    for (const Symbol& symbol : part->bound) binders.insert(symbol.name);
  });
  for_each_node(formula, [&](const Formula& part) {
    if (!part->type.is(Type::Kind::set) || !bound_set_types_.contains(part->type.text())) return;
    if (std::ranges::any_of(binders, [&](const std::string& name) { return mentions(part, name); })) return;
    // The term must occur outside any quantifier for the solver to try it.
    const std::string sort = sorts(part->type).front();
    declare(sort + "offered", {sort}, "Bool");
    assert_text(call(sort + "offered", {term(part)}));
  });
}

}  // namespace hanrei::eventb

#include "notations/eventb/evaluation/planner.hpp"

#include <map>
#include <numeric>

#include "notations/eventb/evaluation/conditions.hpp"
#include "notations/eventb/evaluation/extent.hpp"

namespace hanrei::eventb::concrete {
namespace {

// After trouble with one choice of values: whether the search goes on to the next. An expression that was used before
// its turn is at fault only if the conditions to its left, the `premises`, can be met.
bool survives(Frame& frame, Manner manner, Search premises = {}) {
  if (frame.fuel < 0) return false;
  if (std::exchange(frame.trouble, Trouble::none) != Trouble::undefined) {
    frame.note(Gap::doubted);
    return true;
  }
  if (manner.is_lenient) return true;
  const Node* culprit = frame.culprit;
  if (premises && premises(frame, [] { return false; })) return true;
  frame.fail(Trouble::undefined, culprit);
  return false;
}

// Takes back a doubt about a condition, which then counts as true.
bool is_believed(Frame& frame, Manner manner) {
  if (!manner.is_credulous || frame.trouble == Trouble::undefined || frame.fuel < 0) return false;
  frame.trouble = Trouble::none;
  return true;
}

}  // namespace

Planner::Planner(Compiler& compiler, std::span<const Symbol> unknowns, Manner manner)
    : compiler_(compiler), unknowns_(unknowns.begin(), unknowns.end()), manner_(manner) {
  for (std::uint32_t position = 0; position < unknowns.size(); ++position)
    positions_.try_emplace(unknowns[position].name, position);
}

Planner::Unknowns Planner::unknowns_in(const Formula& formula) const {
  Unknowns found;
  if (unknowns_.empty()) return found;
  for (const Symbol& symbol : free_identifiers(formula)) {
    if (const auto unknown = positions_.find(symbol.name); unknown != positions_.end())
      found.push_back(unknown->second);
  }
  return found;
}

std::vector<Planner::Condition> Planner::conditions_in(const Formula& predicate) const {
  std::vector<Formula> formulas;
  add_conditions(predicate, formulas);
  std::vector<Condition> conditions;
  conditions.reserve(formulas.size());
  for (const Formula& formula : formulas)
    conditions.push_back({formula, unknowns_in(formula), may_be_undefined(formula)});
  return conditions;
}

Search Planner::plan(std::span<const Formula> predicates) {
  Rest rest{{}, std::vector<std::uint8_t>(unknowns_.size(), 1)};
  for (const Formula& predicate : predicates)
    std::ranges::move(conditions_in(predicate), std::back_inserter(rest.conditions));
  return go_on(std::move(rest));
}

Search Planner::go_on(Rest rest) {
  std::vector<Code> ready;
  std::size_t later = 0;
  for (Condition& condition : rest.conditions) {
    const bool must_wait = condition.is_partial && !manner_.is_lenient && later > 0;
    if (must_wait || !rest.knows(condition.unknowns)) {
      if (Condition& kept = rest.conditions[later++]; &kept != &condition) kept = std::move(condition);
    } else if (const Code code = compiler_.value(condition.formula); !code.is_constant() || code.immediate == 0) {
      ready.push_back(code);
    }
  }
  rest.conditions.resize(later);
  const Search next = choose(std::move(rest));
  if (ready.empty()) return next;
  return compiler_.keep([tests = compiler_.keep_all(ready), next, manner = manner_](Frame& frame, Found found) {
    for (const Code& test : tests) {
      const bool holds = test.holds(frame);
      if (frame.is_troubled()) [[unlikely]] {
        if (!is_believed(frame, manner)) return survives(frame, manner);
      } else if (!holds) {
        return true;
      }
    }
    return next(frame, found);
  });
}

Search Planner::choose(Rest rest) {
  const auto open = std::ranges::find(rest.is_open, 1);
  if (open == rest.is_open.end()) return compiler_.keep([](Frame& /*frame*/, Found found) { return found(); });
  if (manner_.wants_one && !manner_.is_sampled && rest.conditions.empty()) {
    const Symbol& free = unknowns_[open - rest.is_open.begin()];
    *open = 0;
    return compiler_.keep([slot = compiler_.slot_of(free.name), next = choose(rest)](Frame& frame, Found found) {
      frame.slots[slot] = 0;
      return next(frame, found);
    });
  }
  if (const auto parts = in_parts(rest)) return *parts;
  const Generator generator = best_generator(rest);
  if (const auto cases = generator.cost > Cost::small_type ? by_cases(rest) : std::nullopt) return *cases;
  return generate(generator, std::move(rest));
}

// Where one solution will do, conditions that share no unknown are solved apart, so that a failure in one part does not
// send the search back through the others.
std::optional<Search> Planner::in_parts(const Rest& rest) {
  if (!manner_.wants_one || !manner_.is_lenient) return std::nullopt;
  auto count = std::ranges::count(rest.is_open, 1);
  if (count == 1) return std::nullopt;
  // Each open unknown leads to the least one that it is linked with.
  std::vector<std::uint32_t> links(unknowns_.size());
  std::iota(links.begin(), links.end(), 0);
  const auto least_of = [&](std::uint32_t unknown) {
    while (links[unknown] != unknown) unknown = links[unknown] = links[links[unknown]];
    return unknown;
  };
  const auto is_open = [&](std::uint32_t unknown) { return rest.is_open[unknown] != 0; };
  for (const Condition& condition : rest.conditions) {
    const auto first = std::ranges::find_if(condition.unknowns, is_open);
    for (auto other = first; other != condition.unknowns.end(); ++other) {
      const std::uint32_t one = least_of(*first);
      const std::uint32_t another = least_of(*other);
      if (!is_open(*other) || one == another) continue;
      links[std::max(one, another)] = std::min(one, another);
      --count;
    }
  }
  if (count == 1) return std::nullopt;
  std::map<std::uint32_t, Rest> parts;
  for (std::uint32_t unknown = 0; unknown < links.size(); ++unknown) {
    if (!is_open(unknown)) continue;
    std::vector<std::uint8_t>& unknowns = parts[least_of(unknown)].is_open;
    unknowns.resize(links.size());
    unknowns[unknown] = 1;
  }
  for (const Condition& condition : rest.conditions) {
    const auto first = std::ranges::find_if(condition.unknowns, is_open);
    (first == condition.unknowns.end() ? parts.rbegin()->second : parts[least_of(*first)])
        .conditions.push_back(condition);
  }
  std::vector<Search> searches;
  searches.reserve(parts.size());
  for (auto& [least, part] : parts) searches.push_back(choose(std::move(part)));
  return compiler_.keep([all = compiler_.keep_all(searches)](Frame& frame, Found found) {
    for (const Search& part : all.first(all.size() - 1)) {
      if (part(frame, [] { return false; })) return true;
      if (frame.is_troubled()) return false;
    }
    return all.back()(frame, found);
  });
}

// Each case of `c ⇒ x = 1` or of `x = 1 ∨ x = 2` may limit an unknown that the whole does not.
std::optional<Search> Planner::by_cases(const Rest& rest) {
  if (splits_left_ == 0) return std::nullopt;
  for (std::size_t i = 0; i < rest.conditions.size(); ++i) {
    const Node& node = *rest.conditions[i].formula;
    if (node.op != Op::implication && node.op != Op::disjunction) continue;
    const Formula first = node.op == Op::implication ? negated(node[0]) : node[0];
    const Formula second = any_of({node.operands.begin() + 1, node.operands.end()});
    std::array cases{rest, rest};
    const std::array meanings{first, all_of({make(Op::negation, {first}), second})};
    for (const std::size_t side : {0, 1}) {
      std::vector<Condition>& conditions = cases[side].conditions;
      const std::vector<Condition> parts = conditions_in(meanings[side]);
      conditions.insert(conditions.erase(conditions.begin() + static_cast<Word>(i)), parts.begin(), parts.end());
    }
    const auto helps = [&](const Rest& part) { return best_generator(part).cost <= Cost::between; };
    if (std::ranges::none_of(cases, helps) && second->op != Op::disjunction) continue;
    --splits_left_;
    const Search one = go_on(std::move(cases[0]));
    return compiler_.keep([one, other = go_on(std::move(cases[1]))](Frame& frame, Found found) {
      return one(frame, found) && other(frame, found);
    });
  }
  return std::nullopt;
}

Search Planner::generate(const Generator& generator, Rest rest) {
  Search premises;
  const bool is_partial =
      generator.values && (may_be_undefined(generator.values) || may_be_undefined(generator.pattern));
  if (is_partial && !manner_.is_lenient && generator.condition > 0) {
    Rest earlier = rest;
    earlier.conditions.resize(generator.condition);
    premises = Planner(compiler_, unknowns_, {.is_lenient = true, .wants_one = true}).go_on(std::move(earlier));
  }
  const Source source = source_of(generator);
  bool is_exact = generator.is_exact;
  const Test bind = binder(generator.pattern, rest, is_exact);
  if (is_exact) rest.conditions.erase(rest.conditions.begin() + static_cast<Word>(generator.condition));
  return compiler_.keep([=, next = go_on(std::move(rest)), manner = manner_](Frame& frame, Found found) {
    const auto each = [&](Word value) {
      const bool matches = bind(frame, value);
      return frame.is_troubled() ? survives(frame, manner, premises) : !matches || next(frame, found);
    };
    return source(frame, each) && (!frame.is_troubled() || survives(frame, manner, premises));
  });
}

}  // namespace hanrei::eventb::concrete

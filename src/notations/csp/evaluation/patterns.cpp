#include <algorithm>

#include "notations/csp/evaluation/evaluator.hpp"
#include "notations/csp/names/resolver.hpp"

namespace hanrei::csp {
namespace {

std::size_t fields_in(const Expr& pattern) {
  if (pattern.op == Op::both) return std::max(fields_in(pattern[0]), fields_in(pattern[1]));
  return pattern.op == Op::dot && pattern[0].op != Op::symbol ? pattern.parts.size() : 1;
}

}  // namespace

const Evaluator::ClauseTable& Evaluator::clause_table(const Definition& function) {
  const auto [entry, is_new] = clause_tables_.try_emplace(&function);
  ClauseTable& table = entry->second;
  for (; is_new && table.count < function.clauses.size(); ++table.count) {
    const Expr& clause = function.clauses[table.count];
    const Op op = clause[0].parts.empty() ? Op::nothing : clause[0][0].op;
    if (op != Op::integer && op != Op::boolean && op != Op::character && op != Op::symbol) break;
    table.by_literal[evaluate(clause[0][0], {}).word()].emplace_back(clause);
  }
  return table;
}

const Expr* Evaluator::matching_body(const Definition& function, Values arguments, Frame frame) {
  const auto first_among = [&](const auto& clauses) -> const Expr* {
    for (const Expr& clause : clauses) {
      Values rest = arguments;
      const Expr* part = clause.parts.data();
      for (; part->op == Op::list && match_all(part->parts, rest.first(part->parts.size()), frame); ++part)
        rest = rest.subspan(part->parts.size());
      if (part->op != Op::list) return part;
    }
    return nullptr;
  };
  constexpr std::size_t few_clauses = 8;
  if (function.clauses.size() <= few_clauses) return first_among(function.clauses);
  const auto& [by_literal, count] = clause_table(function);
  const auto listed = count == 0 ? by_literal.end() : by_literal.find(force(arguments[0]).word());
  const Expr* body = listed == by_literal.end() ? nullptr : first_among(listed->second);
  return body != nullptr ? body : first_among(std::span(function.clauses).subspan(count));
}

bool Evaluator::match_all(std::span<const Expr> patterns, Values values, Frame frame) {
  return std::ranges::equal(patterns, values,
                            [&](const Expr& pattern, Value value) { return match(pattern, value, frame); });
}

bool Evaluator::match(const Expr& pattern, Value value, Frame frame) {
  switch (pattern.op) {
    case Op::binder: frame[pattern.number] = value; return true;
    case Op::wildcard: return true;
    case Op::both: return match(pattern[0], value, frame) && match(pattern[1], value, frame);
    case Op::tuple: return match_all(pattern.parts, store.items(checked(force(value), Kind::tuple)), frame);
    case Op::dot: value = force(value); return match_dots(pattern, store.atoms(value), frame);
    case Op::set:
      value = force(value);
      if (pattern[1].parts.empty()) return sets.is_empty(value);
      return match_all(pattern[1].parts, sets.members(value), frame);
    case Op::sequence:
    case Op::concatenate: return match_sequence(pattern, value, frame);
    default: return force(value) == evaluate(pattern, frame);
  }
}

// A constructor matches itself and opens its fields. Any other pattern takes one whole value, and the last all the
// rest.
bool Evaluator::match_dots(const Expr& pattern, Values atoms, Frame frame) {
  for (const Expr& part : pattern.parts) {
    const bool is_last = &part == &pattern.parts.back();
    std::size_t count = is_last ? atoms.size() : part.op == Op::symbol ? 1 : end_of_values(atoms, 0, fields_in(part));
    if (&part == pattern.parts.data() && count >= atoms.size()) count = 1;  // as in x.y against one event
    if (count == 0 || count > atoms.size() || !match(part, joined(atoms.first(count)), frame)) return false;
    atoms = atoms.subspan(count);
  }
  return true;
}

bool Evaluator::match_sequence(const Expr& pattern, Value sequence, Frame frame) {
  const auto count = fixed_length(pattern.op == Op::sequence ? pattern : pattern[0]);
  if (!count) {
    const Values items = list(sequence);
    const std::size_t last = fixed_length(pattern[1]).value_or(0);
    return items.size() >= last && match(pattern[1], store.make(Kind::sequence, items.last(last)), frame) &&
           match(pattern[0], store.make(Kind::sequence, items.first(items.size() - last)), frame);
  }
  std::vector<Value> front;
  while (front.size() < *count) {
    const Opened opened = open(sequence);
    const std::size_t taken = std::min(*count - front.size(), opened.items.size());
    if (taken == 0) return false;
    std::ranges::copy(opened.items.first(taken), std::back_inserter(front));
    sequence = drop(opened, taken);
  }
  if (pattern.op == Op::sequence) return open(sequence).items.empty() && match_all(pattern[1].parts, front, frame);
  return (pattern[0].op == Op::sequence ? match_all(pattern[0][1].parts, front, frame)
                                        : match(pattern[0], store.make(Kind::sequence, front), frame)) &&
         match(pattern[1], sequence, frame);
}

}  // namespace hanrei::csp

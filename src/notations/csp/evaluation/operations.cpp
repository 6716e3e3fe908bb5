#include <fmt/format.h>

#include <algorithm>

#include "notations/csp/evaluation/evaluator.hpp"
#include "values/collections.hpp"

namespace hanrei::csp {
namespace {

bool is_any_set(Value value) { return value.is(Kind::set) || value.is(own::described); }
bool is_any_sequence(Value value) { return value.is(Kind::sequence) || value.is(own::stream); }

}  // namespace

Value Evaluator::evaluate_operation(const Expr& expr, Frame frame) {
  using values::boolean;
  switch (expr.op) {
    case Op::negation: return boolean(!truth(expr[0], frame));
    case Op::conjunction: return boolean(truth(expr[0], frame) && truth(expr[1], frame));
    case Op::disjunction: return boolean(truth(expr[0], frame) || truth(expr[1], frame));
    case Op::minus: return values::integer(-number(expr[0], frame));
    default: break;
  }
  const Value left = evaluate(expr[0], frame);
  const Value right = expr.op == Op::length        ? Value()
                      : expr.op == Op::concatenate ? delay(expr[1], frame, false)
                                                   : evaluate(expr[1], frame);
  stand_at(expr.span);
  switch (expr.op) {
    case Op::length: return values::integer(std::ssize(list(left)));
    case Op::concatenate: return append(left, right);
    case Op::equal: return boolean(equal(left, right));
    case Op::unequal: return boolean(!equal(left, right));
    case Op::less: return boolean(at_most(left, right) && !equal(left, right));
    case Op::at_most: return boolean(at_most(left, right));
    case Op::greater:
      return boolean(at_most(right, left) && !equal(left, right));  // NOLINT(readability-suspicious-call-argument)
    case Op::at_least: return boolean(at_most(right, left));        // NOLINT(readability-suspicious-call-argument)
    default: return arithmetic(expr, checked(left, Kind::integer).number(), checked(right, Kind::integer).number());
  }
}

// Division rounds down, so a remainder has the sign of the divisor.
Value Evaluator::arithmetic(const Expr& expr, std::int64_t left, std::int64_t right) const {
  std::int64_t result = expr.op == Op::add ? left + right : left - right;
  bool overflows = expr.op == Op::multiply && __builtin_mul_overflow(left, right, &result);
  if (expr.op == Op::divide || expr.op == Op::modulo) {
    if (right == 0) fail("this divides by zero");
    const std::int64_t quotient = (left / right) - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
    result = expr.op == Op::divide ? quotient : left - (quotient * right);
  }
  overflows |= result > Value::largest_integer || result < -Value::largest_integer;
  if (overflows) fail("this number does not fit in 56 bits");
  return values::integer(result);
}

bool Evaluator::equal(Value left, Value right) {
  if (left == right || (!left.is_provisional() && !right.is_provisional())) return left == right;
  left = force(left);
  right = force(right);
  if (is_any_set(left))
    return sets.is_subset(left, right) && sets.is_subset(right, left);  // NOLINT(readability-suspicious-call-argument)
  if (is_any_sequence(left))
    return at_most(left, right) && at_most(right, left);  // NOLINT(readability-suspicious-call-argument)
  if (left.kind() != right.kind() || !left.is_stored()) return left == right;
  return std::ranges::equal(store.items(left), store.items(right), [&](Value a, Value b) { return equal(a, b); });
}

// Sets by inclusion, sequences by prefix, and the rest as in a dictionary.
bool Evaluator::at_most(Value left, Value right) {
  if (is_any_set(left)) return sets.is_subset(left, right);
  if (is_any_sequence(left)) {
    for (Opened ours = open(left); !ours.items.empty(); ours = open(left)) {
      const Opened theirs = open(right);
      const std::size_t count = std::min(ours.items.size(), theirs.items.size());
      const auto same = [&](Value a, Value b) { return equal(a, b); };
      if (count == 0 || !std::ranges::equal(ours.items.first(count), theirs.items.first(count), same)) return false;
      left = drop(ours, count);
      right = drop(theirs, count);
    }
    return true;
  }
  if (!left.is_stored()) return left.number() <= checked(right, left.kind()).number();
  const Values ours = store.items(left);
  const Values theirs = store.items(checked(right, left.kind()));
  const auto [our, their] = std::ranges::mismatch(ours, theirs, [&](Value a, Value b) { return equal(a, b); });
  return our == ours.end() || (their != theirs.end() && at_most(force(*our), force(*their)));
}

void Evaluator::for_each_binding(std::span<const Expr> statements, Frame frame, const std::function<void()>& visit) {
  for (; !statements.empty() && statements[0].op != Op::generator; statements = statements.subspan(1)) {
    if (!truth(statements[0], frame)) return;
  }
  if (statements.empty()) {
    visit();
    return;
  }
  const Expr& generator = statements[0];
  const Value source = evaluate(generator[0], frame);
  stand_at(generator[0].span);
  for (const Value member : is_any_set(source) ? sets.members(source) : list(source)) {
    if (++calls_ % 1024 == 0) budget.check();
    if (match(generator[1], member, frame)) for_each_binding(statements.subspan(1), frame, visit);
  }
}

Value Evaluator::evaluate_set(const Expr& expr, Frame frame) {
  std::vector<Value> members;
  std::vector<Value> parts;
  for_each_binding(expr[0].parts, frame, [&] {
    for (const Expr& item : expr[1].parts) {
      if (item.op == Op::range) {
        const std::int64_t least = number(item[0], frame);
        parts.push_back(sets.range(least, item.parts.size() > 1 ? number(item[1], frame) : Value::largest_integer));
        continue;
      }
      const Value value = evaluate(item, frame);
      stand_at(item.span);
      if (expr.op == Op::productions) {
        parts.push_back(sets.starting(canonical(value)));
      } else {
        members.push_back(expr.op == Op::map ? value : canonical(value));
      }
    }
  });
  if (expr.op == Op::map) {
    std::vector<std::pair<Value, Value>> entries;
    entries.reserve(members.size());
    for (const Value pair : members) entries.emplace_back(canonical(store.items(pair)[0]), store.items(pair)[1]);
    return make_map(store, std::move(entries));
  }
  if (parts.empty() || !members.empty()) parts.push_back(make_set(store, std::move(members)));
  return sets.unite(parts);
}

}  // namespace hanrei::csp

#include "notations/java/model/conditions.hpp"

#include <algorithm>
#include <cmath>

#include "engine/notation.hpp"
#include "notations/java/machine/native.hpp"
#include "notations/java/model/naming.hpp"
#include "notations/java/model/terms.hpp"

namespace hanrei::java {
namespace {

// A null reference, an index out of range or a division by zero.
struct NoValue {};

TermPointer joined_terms(std::string_view op, std::vector<TermPointer> operands) {
  return std::make_shared<const Term>(Term{op, 'Z', std::move(operands)});
}

// Marks the fields that the term reads, and gives the condition that its classes are initialised.
TermPointer watch(const Term& term, TermPointer ready = std::make_shared<const Term>(Term{.op = "number", .bits = 1})) {
  if (term.field != nullptr) term.field->is_watched.set(true);
  if (term.op == "static")
    ready = joined_terms("&&", {ready, std::make_shared<const Term>(Term{.op = "ready", .type = term.field->owner})});
  for (const TermPointer& operand : term.operands) ready = watch(*operand, ready);
  return ready;
}

class TermEvaluator {
 public:
  explicit TermEvaluator(Machine& vm) : vm_(vm) {}

  // An integer has 64 bits, and any other number is a double.
  Slot value(const Term& term) {
    const std::string_view op = term.op;
    const auto operand = [&](std::size_t number) { return value(*term.operands[number]); };
    if (op == "number" || op == "null") return term.bits;
    if (op == "text") return vm_.new_string(term.text);
    if (op == "ready") return slot_of(vm_.is_past_initialising(*term.type));
    if (op == "static") return widened(vm_.get(term.field->owner->statics, *term.field), term.field->kind);
    if (op == "field") return widened(vm_.get(object(term), *term.field), term.field->kind);
    if (op == "length") return vm_.object(object(term)).length;
    if (op == "element") {
      const Ref array = object(term);
      if (operand(1) >= vm_.object(array).length) throw NoValue{};
      return widened(vm_.element(array, static_cast<std::int32_t>(operand(1))), term.field->kind);
    }
    if (op == "!") return slot_of(operand(0) == 0);
    if (op == "&&") return slot_of(operand(0) != 0 && operand(1) != 0);
    if (op == "||") return slot_of(operand(0) != 0 || operand(1) != 0);
    if (op == "->") return slot_of(operand(0) == 0 || operand(1) != 0);
    if (op == "<->") return slot_of((operand(0) == 0) == (operand(1) == 0));
    if (term.operands[0]->kind == 'L') return slot_of(are_equal(operand(0), operand(1)) == (op == "=="));
    if (term.operands[0]->kind == 'D' || term.operands[1]->kind == 'D')
      return computed(op, real(*term.operands[0]), real(*term.operands[1]));
    return computed(op, static_cast<std::int64_t>(operand(0)), static_cast<std::int64_t>(operand(1)));
  }

 private:
  static Slot widened(Slot value, char kind) {
    if (kind == 'F') return slot_of(double{std::bit_cast<float>(static_cast<std::uint32_t>(value))});
    return kind == 'L' || slots_of(kind) == 2 ? value : slot_of(std::int64_t{static_cast<std::int32_t>(value)});
  }
  Ref object(const Term& term) {
    const Ref ref = value(*term.operands[0]);
    if (ref == 0) throw NoValue{};
    return ref;
  }
  double real(const Term& term) {
    const Slot bits = value(term);
    return term.kind == 'D' ? std::bit_cast<double>(bits) : static_cast<double>(static_cast<std::int64_t>(bits));
  }
  bool are_equal(Ref a, Ref b) {
    const auto is_string = [&](Ref ref) { return ref != 0 && &vm_.class_of(ref) == vm_.runtime.known.string; };
    return is_string(a) && is_string(b) ? vm_.chars_of(a) == vm_.chars_of(b) : a == b;
  }

  template <typename Number>
  static Slot computed(std::string_view op, Number a, Number b) {
    if (op == "==" || op == "!=") return slot_of((a == b) == (op == "=="));
    if (op[0] == '<') return slot_of(op == "<" ? a < b : a <= b);
    if (op[0] == '>') return slot_of(op == ">" ? a > b : a >= b);
    return calculated(op, a, b);
  }
  static Slot calculated(std::string_view op, double a, double b) {
    return slot_of(op == "+" ? a + b : op == "-" ? a - b : op == "*" ? a * b : op == "/" ? a / b : std::fmod(a, b));
  }
  static Slot calculated(std::string_view op, std::int64_t a, std::int64_t b) {
    const Slot left = a;
    if (op != "/" && op != "%") return op == "+" ? left + b : op == "-" ? left - b : left * b;
    if (b == 0) throw NoValue{};
    if (b == -1) return op == "/" ? 0 - left : 0;
    return op == "/" ? a / b : a % b;
  }

  Machine& vm_;
};

TermPointer parse_condition(Runtime& runtime, const std::string& text, bool may_be_temporal) {
  TermPointer term = parse_term(runtime, text);
  if (term->kind == 'T' && !may_be_temporal)
    engine::fail_in_expression(text, InputError({}, "this is about whole runs", "give it with --ltl"));
  if (term->kind != 'T' && term->kind != 'Z')
    engine::fail_in_expression(text, InputError({}, "this is not a condition"));
  return term;
}

}  // namespace

engine::PredicateId Conditions::add(TermPointer term) {
  terms_.push_back(std::move(term));
  return engine::PredicateId{static_cast<std::uint32_t>(terms_.size())};
}

engine::PredicateId Conditions::add_invariant(const std::string& text) {
  const TermPointer term = parse_condition(runtime_, text, false);
  return add(joined_terms("->", {watch(*term), term}));
}

engine::PredicateId Conditions::add_condition(const std::string& text) {
  const TermPointer term = parse_condition(runtime_, text, false);
  return add(joined_terms("&&", {watch(*term), term}));
}

engine::Formula Conditions::add_formula(const std::string& text) {
  const TermPointer term = parse_condition(runtime_, text, true);
  const engine::Formula ready(add(watch(*term)));
  // A run on which the classes are never initialised must not pass for one that satisfies "eventually".
  const engine::Formula formula = formula_of(term);
  return until(!ready, ready & formula) | (always(!ready) & formula);
}

engine::Formula Conditions::formula_of(const TermPointer& term) {
  if (term->kind != 'T') return engine::Formula(add(joined_terms("&&", {watch(*term), term})));
  const std::string_view op = term->op;
  const engine::Formula a = formula_of(term->operands[0]);
  if (term->operands.size() == 1) return op == "!" ? !a : op == "[]" ? always(a) : eventually(a);
  const engine::Formula b = formula_of(term->operands[1]);
  if (op == "&&" || op == "||") return op == "&&" ? a & b : a | b;
  if (op == "->" || op == "<->") return op == "->" ? implies(a, b) : equivalent(a, b);
  return op == "U" ? until(a, b) : op == "W" ? weak_until(a, b) : release(a, b);
}

std::string Conditions::value_of(const std::string& text, Machine& vm) const {
  const TermPointer term = parse_term(runtime_, text);
  if (term->kind == 'T') engine::fail_in_expression(text, InputError({}, "this is about whole runs"));
  try {
    return value_text(vm, TermEvaluator(vm).value(*term), term->kind);
  } catch (const NoValue&) {
    engine::fail_in_expression(
        text, InputError({}, "it has no value: a reference is null, an index is out of range, or a divisor is zero"));
  }
}

engine::Truth Conditions::judge(engine::PredicateId predicate, Machine& vm) const {
  const auto truth = [](bool holds) { return holds ? engine::Truth::yes : engine::Truth::no; };
  if (predicate == at_rest) {
    return truth(!runtime_.program->settings.check_deadlocks || !vm.has_user_thread());
  }
  try {
    return truth(TermEvaluator(vm).value(*terms_[static_cast<std::size_t>(predicate) - 1]) != 0);
  } catch (const NoValue&) {
    return engine::Truth::undefined;
  }
}

}  // namespace hanrei::java

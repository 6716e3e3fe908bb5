#include "notations/csp/evaluation/evaluator.hpp"

#include <fmt/format.h>

#include "notations/csp/evaluation/large_stack.hpp"
#include "support/unicode.hpp"
#include "values/collections.hpp"

namespace hanrei::csp {
namespace {

using values::Finality;
using values::integer;

constexpr Value unknown_result{own::unknown, 0};

void add_captures(const std::vector<std::uint32_t>& slots, Frame frame, std::vector<Value>& items) {
  for (const std::uint32_t slot : slots) items.push_back(frame[slot]);
}

std::size_t brackets_of(const Definition& defined) {
  return defined.form == Definition::Form::function ? defined.clauses[0].parts.size() - 1 : 1;
}

}  // namespace

Evaluator::Evaluator(const Program& program, const Budget& budget)
    : program(program),
      budget(budget),
      store(budget),
      sets(*this, store),
      nil_(store.make(Kind::sequence, {})),
      globals_(program.definitions.size(), unknown_result) {
  find_natives();
}

Value& Evaluator::result_of(Value value) {
  if (std::cmp_greater_equal(value.number(), results_.size())) results_.resize(store.size() + 1024, unknown_result);
  return results_[value.number()];
}

Value Evaluator::term(Term form, Values items) {
  return store.make(own::process, items, static_cast<std::uint32_t>(form), Finality::final);
}

Value Evaluator::broken(const InputError& error) {
  errors_.push_back(error);
  return term(Term::broken, {integer(std::ssize(errors_) - 1)});
}

Value Evaluator::checked(Value value, Kind kind) {
  if (!value.is(kind)) fail(show(value) + " does not have the type that is needed here");
  return value;
}

std::size_t Evaluator::end_of_values(Values atoms, std::size_t from, std::size_t count) const {
  for (; count > 0 && from < atoms.size(); ++from, --count) {
    if (atoms[from].is(Kind::symbol)) count += program.definitions[atoms[from].number()].arity;
  }
  return from + count;
}

Value Evaluator::work_out(Value value) {
  Value& result = result_of(value);
  if (result.is(own::under_way)) fail<Circular>("this value is needed to work out itself");
  if (result.is(own::failed)) throw InputError(errors_[result.number()]);
  if (!result.is(own::unknown)) return result;
  if (is_stack_spent()) fail<Bottomless>("this recursion is too deep, or has no end");
  result = {own::under_way, 0};
  try {
    const Span needed_at = at_;
    result = compute(value);
    at_ = needed_at;
    return result;
  } catch (const InputError& error) {
    // A plain error is kept, or each attempt that is put off would double the work. The others depend on the caller.
    result = typeid(error) == typeid(InputError) ? Value(own::failed, std::ssize(errors_)) : unknown_result;
    if (result.is(own::failed)) errors_.push_back(error);
    throw;
  } catch (...) {
    result = unknown_result;
    throw;
  }
}

Value Evaluator::compute(Value suspended) {
  const Values items = store.items(suspended);
  if (suspended.is(own::appended)) return append(force(items[0]), items[1]);
  if (suspended.is(own::counting)) return count_on(suspended);
  const Expr& expr = *program.expressions[store.tag(suspended)];
  if (suspended.is(own::thunk)) {
    std::vector<Value> frame = frame_for(expr, items);
    stand_at(expr.span);
    return evaluate(expr, frame);
  }
  std::vector<Value> frame(items.begin() + 2, items.end());
  return generate_from(expr, items[0].number(), items[1], frame);
}

Value Evaluator::suspend(const Expr& expr, Frame frame) {
  std::vector<Value> captured;
  add_captures(expr.captured, frame, captured);
  return store.make(own::thunk, captured, expr.id, Finality::provisional);
}

Value Evaluator::delay(const Expr& expr, Frame frame, bool is_eager) {
  if (expr.op == Op::local) return frame[expr.number];
  if (!is_eager && (!expr.is_cheap || (expr.op == Op::definition && !globals_[expr.number].is(Kind::integer) &&
                                       program.definitions[expr.number].form == Definition::Form::value)))
    return suspend(expr, frame);
  try {
    return evaluate(expr, frame);
  } catch (const Bottomless&) {
    throw;
  } catch (const InputError&) {
    return suspend(expr, frame);  // it may never be needed
  }
}

Value Evaluator::value_of(DefinitionId definition, Frame frame) {
  if (!globals_[definition].is(own::unknown)) return globals_[definition];
  const Definition& defined = program.definitions[definition];
  std::vector<Value> items{integer(0)};
  Value value;
  if (defined.form == Definition::Form::datatype || defined.form == Definition::Form::subtype) {
    items.clear();
    for (const Expr& clause : defined.clauses)
      items.push_back(sets.starting({Kind::symbol, clause.number}, clause.parts.empty() ? nullptr : &clause));
    value = sets.describe(Sets::Form::either, items);
  } else if (defined.form == Definition::Form::native && defined.annotation[0].op != Op::function_type) {
    value = call_native(definition, {});
  } else if (defined.form == Definition::Form::function || defined.form == Definition::Form::native) {
    add_captures(defined.captured, frame, items);
    value = store.make(own::function, items, definition);
  } else if (defined.is_process) {
    add_captures(defined.captured, frame, items);
    value = call(definition, items);
  } else {
    value = force(suspend(defined.clauses[0], frame));
    if (defined.form == Definition::Form::nametype) value = sets.from_type(value);
  }
  if (defined.captured.empty()) globals_[definition] = value;
  return value;
}

// The items are a spare one, the captures and all the arguments.
Value Evaluator::call(DefinitionId definition, std::vector<Value>& items) {
  const Definition& defined = program.definitions[definition];
  if (defined.form == Definition::Form::native) return call_native(definition, Values(items).subspan(1));
  if (!defined.is_process) return invoke(defined, Values(items).subspan(1));
  items[0] = integer(definition);
  for (Value& item : items) item = settled(item);
  return term(Term::call, items);
}

Value Evaluator::unfold(Value call) {
  const Values items = store.items(call);
  const Definition& defined = program.definitions[items[0].number()];
  stand_at(defined.span);
  return checked(invoke(defined, items.subspan(1)), own::process);
}

Value Evaluator::invoke(const Definition& defined, Values items) {
  if (++calls_ % 1024 == 0) budget.check();
  if (is_stack_spent()) {
    fail<Bottomless>(fmt::format("the recursion{} is too deep, or has no end",
                                 defined.name.empty() ? "" : " of " + quoted_text(defined.name)));
  }
  std::vector<Value> frame = frame_for(defined, items);
  if (defined.form == Definition::Form::value) return evaluate(defined.clauses[0], frame);
  const Values arguments = items.subspan(defined.captured.size());
  const Span caller = at_;
  if (const Expr* body = matching_body(defined, arguments, frame)) return evaluate(*body, frame);
  std::vector<std::string> shown;
  for (const Value argument : arguments) shown.push_back(show(settled(argument)));
  at_ = caller;
  if (defined.name.empty()) fail(fmt::format("{} does not match the pattern", fmt::join(shown, ", ")));
  fail(fmt::format("no clause of {} matches ({})", quoted_text(defined.name), fmt::join(shown, ", ")));
}

Value Evaluator::apply(Value function, Values arguments) {
  const Values held = store.items(checked(function, own::function));
  std::vector<Value> items(held.begin(), held.end());
  items.insert(items.end(), arguments.begin(), arguments.end());
  items[0] = integer(items[0].number() + 1);
  const DefinitionId definition = store.tag(function);
  if (std::cmp_less(items[0].number(), brackets_of(program.definitions[definition])))
    return store.make(own::function, items, definition);
  return call(definition, items);
}

Value Evaluator::evaluate_call(const Expr& expr, Frame frame) {
  const Definition* direct = expr[0].op == Op::definition ? &program.definitions[expr[0].number] : nullptr;
  if (direct != nullptr && (direct->form == Definition::Form::value || brackets_of(*direct) > 1)) direct = nullptr;
  std::vector<Value> items;
  items.reserve(expr.parts.size() + expr[0].captured.size());
  items.push_back(direct != nullptr ? Value() : checked(evaluate(expr[0], frame), own::function));
  const Definition& callee = direct != nullptr ? *direct : program.definitions[store.tag(items[0])];
  if (direct != nullptr) add_captures(direct->captured, frame, items);
  // A process is known by the values of its arguments, and a built-in function needs them all.
  for (const Expr& argument : std::span(expr.parts).subspan(1)) {
    items.push_back(callee.form == Definition::Form::native ? evaluate(argument, frame)
                                                            : delay(argument, frame, callee.is_process));
  }
  stand_at(expr.span);
  return direct != nullptr ? call(expr[0].number, items) : apply(items[0], Values(items).subspan(1));
}

Value Evaluator::evaluate(const Expr& expr, Frame frame) {
  switch (expr.op) {
    case Op::integer: return integer(expr.number);
    case Op::boolean: return {Kind::boolean, expr.number};
    case Op::character: return {Kind::character, expr.number};
    case Op::symbol: return {Kind::symbol, expr.number};
    case Op::local: return force(frame[expr.number]);
    case Op::definition: return value_of(expr.number, frame);
    case Op::apply: return evaluate_call(expr, frame);
    case Op::let: return evaluate(expr[0], frame);
    case Op::condition: return evaluate(expr[truth(expr[0], frame) ? 1 : 2], frame);
    case Op::tuple:
    case Op::dot: return evaluate_compound(expr, frame);
    case Op::sequence: return generate(expr, 0, frame);
    case Op::set:
    case Op::productions:
    case Op::relation:
    case Op::map: return evaluate_set(expr, frame);
    default: return expr.op >= Op::prefix ? evaluate_process(expr, frame) : evaluate_operation(expr, frame);
  }
}

Value Evaluator::evaluate_compound(const Expr& expr, Frame frame) {
  std::vector<Value> items;
  items.reserve(expr.parts.size());
  for (const Expr& part : expr.parts) {
    const Value item = expr.op == Op::tuple ? delay(part, frame, false) : evaluate(part, frame);
    const Values atoms = expr.op == Op::tuple ? Values(&item, 1) : store.atoms(item);
    items.insert(items.end(), atoms.begin(), atoms.end());
  }
  return store.make(expr.op == Op::tuple ? Kind::tuple : Kind::compound, items);
}

Value Evaluator::process(const Expr& expr, Frame frame) {
  try {
    return checked(evaluate(expr, frame), own::process);
  } catch (const Bottomless&) {
    throw;
  } catch (const InputError& error) {
    return broken(error);
  }
}

Value Evaluator::evaluate_process(const Expr& expr, Frame frame) {
  if (expr.op == Op::stop) return term(Term::stop);
  if (expr.op == Op::prefix) {
    std::vector<Value> items{integer(expr.id)};
    for (const std::uint32_t slot : expr.captured) items.push_back(settled(frame[slot]));
    return term(Term::prefix, items);
  }
  const auto form = static_cast<Term>(static_cast<int>(expr.op) - static_cast<int>(Op::external));
  std::vector<Value> items{expr[0].op == Op::nothing ? Value() : evaluate(expr[0], frame)};
  std::vector<Value> own;
  for_each_binding(expr[1].parts, frame, [&] {
    for (const Expr& operand : expr[2].parts) items.push_back(process(operand, frame));
    for (const Expr& its_own : expr[3].parts) own.push_back(evaluate(its_own, frame));
  });
  if (items.size() == 1) {
    stand_at(expr.span);
    if (form == Term::internal || form == Term::linked)
      fail(form == Term::internal ? "|~| has nothing to choose from" : "a linked parallel needs one process or more");
    return expr.parts.size() > 4 ? evaluate(expr[4], frame) : term(form == Term::external ? Term::stop : Term::skip);
  }
  if (form == Term::alphabetised) items[0] = store.make(Kind::tuple, own);
  if (form != Term::sequential && form != Term::linked) return term(form, items);
  Value chain = items.back();
  for (std::size_t i = items.size() - 2; i > 0; --i)
    chain = term(form, {own.empty() ? Value() : own[i - 1], items[i], chain});
  return chain;
}

Value Evaluator::deepen(Value value, bool is_strict) {
  constexpr std::size_t most_carried = std::size_t{1} << 20U;
  if (is_stack_spent()) fail<Bottomless>("this value is nested too deeply, or without end");
  try {
    value = force(value);
    if (value.is(own::described)) return is_strict || sets.bound(value) <= most_carried ? sets.listed(value) : value;
    if (value.is(own::stream))
      value = is_strict ? store.make(Kind::sequence, list(value)) : flatten(value, most_carried / 16).value_or(value);
  } catch (const Bottomless&) {
    throw;
  } catch (const InputError& error) {
    const bool is_endless_set = value.is(own::described) && typeid(error) == typeid(Unlistable);
    if (is_strict && !is_endless_set) throw;
    return value;
  }
  if (!value.is_provisional() || value.is(own::stream)) return value;
  if (const Value known = result_of(value); !known.is(own::unknown)) return known;
  std::vector<Value> items;
  for (const Value item : store.items(value)) items.push_back(item.is_provisional() ? deepen(item, is_strict) : item);
  const Value result = store.make(value.kind(), items, store.tag(value));
  if (!result.is_provisional()) result_of(value) = result;
  return result;
}

}  // namespace hanrei::csp

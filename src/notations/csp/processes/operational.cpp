#include "notations/csp/processes/operational.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/csp/evaluation/large_stack.hpp"
#include "support/nesting.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

using engine::is_internal;
using engine::tau;
using engine::tick;

constexpr int deepest_state = 4000;

// How many of an operator's operands can move at once.
std::size_t running_operands(Term form, Values items) {
  if (form == Term::internal) return 0;
  return form == Term::sequential || form >= Term::timeout ? 1 : items.size() - 1;
}

}  // namespace

Value Operational::state_of(Value process) {
  const Term form = evaluator_.form_of(process);
  if (form > Term::rename && form != Term::call && form != Term::applied) return process;
  Value& result = evaluator_.result_of(process);
  if (result.is(own::process)) return result;
  if (form != Term::call) return result = with_operands_ready(process);
  const Definition& defined = evaluator_.program.definitions[evaluator_.store.items(process)[0].number()];
  // With the margin this notices before the evaluator does, which would not know the cause.
  if (result.is(own::under_way) || is_stack_spent(mebibyte)) {
    const char* fault = result.is(own::under_way)
                            ? "{} is needed to start itself: the recursion is unguarded"
                            : "{} calls on without end before any event: the recursion is unguarded";
    return evaluator_.broken(InputError(evaluator_.program.sources.place(defined.span),
                                        fmt::format(fmt::runtime(fault), evaluator_.show(process)),
                                        "let an event come before the call"));
  }
  result = {own::under_way, 0};
  try {
    result = unfolded(process);
  } catch (...) {
    result = {own::unknown, 0};
    throw;
  }
  const Term outcome = evaluator_.form_of(result);
  if (!defined.name.empty() && outcome != Term::stop && outcome != Term::skip) {
    calls_.resize(std::max<std::size_t>(calls_.size(), result.number() + 1));
    // The innermost call comes first; one of the user's replaces one of the prelude's.
    Value& known = calls_[result.number()];
    if (known == Value() ||
        is_in_prelude(evaluator_.program.definitions[evaluator_.store.items(known)[0].number()].span))
      known = process;
  }
  return result;
}

std::optional<Value> Operational::call_of(Value state) const {
  if (!state.is(own::process) || std::cmp_greater_equal(state.number(), calls_.size()) ||
      calls_[state.number()] == Value())
    return std::nullopt;
  return calls_[state.number()];
}

Value Operational::unfolded(Value call) {
  Value body;
  try {
    body = evaluator_.unfold(call);
  } catch (const InputError& error) {
    return evaluator_.broken(error);
  }
  return state_of(body);
}

Value Operational::with_operands_ready(Value process) {
  const Term form = evaluator_.form_of(process);
  const Values written = evaluator_.store.items(process);
  std::vector<Value> items(written.begin(), written.end());
  for (Value& operand : std::span(items).subspan(1, running_operands(form, items))) {
    operand = state_of(operand);
    if (evaluator_.form_of(operand) == Term::broken) return operand;
  }
  return operation(form, std::move(items));
}

// Laws that keep a recursion through an operator from piling it up.
Value Operational::operation(Term form, std::vector<Value> items) {
  if (form == Term::external && items[0] == Value()) return choice(Values(items).subspan(1));
  const Term inner = evaluator_.form_of(items[1]);
  if (is_relabelling(form) && (inner == Term::stop || inner == Term::skip)) return items[1];
  if (inner != form) return evaluator_.term(form, items);
  const Values within = evaluator_.store.items(items[1]);
  try {
    if (form == Term::sequential) {
      items = {Value(), within[1], evaluator_.term(form, {Value(), within[2], items[2]})};
    } else if (form == Term::hide || form == Term::project) {
      Sets& sets = evaluator_.sets;
      const Value set = within[0] == items[0] ? items[0]
                        : form == Term::hide  ? sets.unite(std::vector{within[0], items[0]})
                                              : sets.intersect(within[0], items[0]);
      items = {set, within[1]};
    } else if (form == Term::rename && evaluator_.form_of(within[1]) == Term::rename) {
      // This lists the channels' events, so it waits for a third renaming.
      items = {events_.composed(within[0], items[0]), within[1]};
    }
  } catch (const InputError& error) {
    if (typeid(error) != typeid(Unlistable)) return evaluator_.broken(error);
  }
  return evaluator_.term(form, items);
}

Value Operational::choice(Values operands) {
  std::vector<Value> items{Value()};
  for (const Value& operand : operands) {
    const Term form = evaluator_.form_of(operand);
    const bool is_choice = form == Term::external && evaluator_.store.items(operand)[0] == Value();
    if (form != Term::stop)
      std::ranges::copy(is_choice ? evaluator_.store.items(operand).subspan(1) : Values(&operand, 1),
                        std::back_inserter(items));
  }
  sort_unique(items, {}, &Value::word);
  return items.size() == 1   ? evaluator_.term(Term::stop)
         : items.size() == 2 ? items[1]
                             : evaluator_.term(Term::external, items);
}

// Neither the order nor the nesting of operands makes a difference, nor does one that has nothing left to interleave.
Value Operational::parallel(Values written) {
  std::vector<Value> items{written[0]};
  for (const Value& operand : written.subspan(1)) {
    const Term form = evaluator_.form_of(operand);
    const bool is_alike = form == Term::parallel && evaluator_.store.items(operand)[0] == written[0];
    if (form != Term::skip || written[0] != Value())
      std::ranges::copy(is_alike ? evaluator_.store.items(operand).subspan(1) : Values(&operand, 1),
                        std::back_inserter(items));
  }
  std::ranges::sort(std::span(items).subspan(1), {}, &Value::word);
  return items.size() == 1   ? evaluator_.term(Term::skip)
         : items.size() == 2 ? items[1]
                             : evaluator_.term(Term::parallel, items);
}

void Operational::add_moves(Value state, std::vector<Move>& moves) {
  const Nesting nesting(depth_, deepest_state, [&] {
    evaluator_.fail("operators pile up more than " + with_commas(deepest_state) +
                    " deep: a recursion passes through one of them");
  });
  const Term form = evaluator_.form_of(state);
  const Values items = evaluator_.store.items(state);
  if (form == Term::parallel && items.size() > deepest_state)
    evaluator_.fail("more than " + with_commas(deepest_state) +
                    " processes pile up in parallel: a recursion starts them");
  const std::size_t first = moves.size();
  switch (form) {
    case Term::stop:
    case Term::finished: break;
    case Term::broken: throw InputError(evaluator_.error_of(state));
    case Term::skip: moves.push_back({tick, evaluator_.term(Term::finished)}); break;
    case Term::prefix:
    case Term::chosen:
      add_prefix_moves(state, evaluator_, events_, moves);
      for (Move& move : std::span(moves).subspan(first)) move.target = state_of(move.target);
      break;
    case Term::internal:
      for (const Value operand : items.subspan(1)) moves.push_back({tau, state_of(operand)});
      break;
    case Term::applied:
    case Term::table: add_table_moves(state, moves); break;
    case Term::sequential:
    case Term::timeout:
    case Term::exception: add_left_moves(form, items, moves); break;
    default:
      form == Term::external&& items[0] == Value() ? add_plain_choice_moves(items, moves)
                                                   : add_combined_moves(form, items, moves);
  }
  work_ += 1 + moves.size() - first;
}

void Operational::add_table_moves(Value state, std::vector<Move>& moves) {
  const Values items = evaluator_.store.items(state);
  if (evaluator_.form_of(state) == Term::applied) {
    const auto table = tabulate_(state);
    if (!table) {
      add_moves(items[1], moves);
      return;
    }
    const auto number = std::ranges::find(tables_, table) - tables_.begin();
    if (number == std::ssize(tables_)) tables_.push_back(table);
    add_table_moves(evaluator_.term(Term::table, {values::integer(number), values::integer(0)}), moves);
    return;
  }
  for (const auto [event, target] : (*tables_[items[0].number()])[items[1].number()]) {
    moves.push_back({event, event == tick ? evaluator_.term(Term::finished)
                                          : evaluator_.term(Term::table, {items[0], values::integer(target)})});
  }
}

// For the operators whose right operand waits.
void Operational::add_left_moves(Term form, Values items, std::vector<Move>& moves) {
  const std::size_t first = moves.size();
  add_moves(items[1], moves);
  for (Move& move : std::span(moves).subspan(first)) {
    if (form == Term::sequential && move.event == tick) {
      move = {tau, state_of(items[2])};
    } else if (form == Term::exception && events_.is_in(move.event, items[0])) {
      move.target = state_of(items[2]);
    } else if (move.event != tick && (form != Term::timeout || is_internal(move.event))) {
      move.target = operation(form, {items[0], move.target, items[2]});
    }
  }
  if (form == Term::timeout) moves.push_back({tau, state_of(items[2])});
}

void Operational::add_plain_choice_moves(Values items, std::vector<Move>& moves) {
  for (std::size_t operand = 1; operand < items.size(); ++operand) {
    const std::size_t first = moves.size();
    add_moves(items[operand], moves);
    for (Move& move : std::span(moves).subspan(first)) {
      if (!is_internal(move.event)) continue;
      std::vector<Value> operands(items.begin() + 1, items.end());
      operands[operand - 1] = move.target;
      move.target = choice(operands);
    }
  }
}

// An operand that can terminate may decide to, and then waits as SKIP for the others.
const std::vector<Move>& Operational::moves_in_parallel(Value state) {
  if (const auto kept = kept_moves_.find(state); kept != kept_moves_.end()) return kept->second;
  std::vector<Move> moves;
  add_moves(state, moves);
  if (std::ranges::count(moves, tick, &Move::event) < std::ssize(moves))
    std::ranges::replace_if(
        moves, [](Move move) { return move.event == tick; }, Move{tau, evaluator_.term(Term::skip)});
  return kept_moves_[state] = std::move(moves);
}

void Operational::add_combined_moves(Term form, Values items, std::vector<Move>& moves) {
  std::vector<Move> of_operands;
  std::vector<Offer> offers;
  for (std::uint32_t operand = 0; operand + 1 < items.size(); ++operand) {
    if (is_parallel(form)) {
      std::ranges::copy(moves_in_parallel(items[operand + 1]), std::back_inserter(of_operands));
    } else {
      add_moves(items[operand + 1], of_operands);
    }
    for (std::uint32_t index = offers.size(); index < of_operands.size(); ++index)
      offers.push_back({of_operands[index].event, operand, index});
  }
  events_.combine(form, items[0], items.size() - 1, offers, [&](Event event, std::span<const Offer> taken) {
    const bool is_alone = !is_internal(event) &&
                          !events_.is_in(event, form == Term::external || form == Term::interrupt ? items[0] : Value());
    if (event == tick || (is_alone && (form == Term::external || (form == Term::interrupt && taken[0].operand == 1)))) {
      moves.push_back({event, of_operands[taken[0].index].target});
      return;
    }
    std::vector<Value> next(items.begin(), items.end());
    for (const Offer& offer : taken) next[offer.operand + 1] = of_operands[offer.index].target;
    work_ += next.size() / 8;
    moves.push_back({event, form == Term::parallel ? parallel(next) : operation(form, std::move(next))});
  });
}

std::optional<Span> Operational::source_of(Value state, Event event) {
  const Term form = evaluator_.form_of(state);
  const Values items = evaluator_.store.items(state);
  if (form == Term::prefix || form == Term::chosen) {
    const Span span = evaluator_.program.expressions[items[0].number()]->span;
    return is_in_prelude(span) ? std::nullopt : std::optional(span);
  }
  if (form > Term::rename) return std::nullopt;
  for (const Value operand : items.subspan(1, running_operands(form, items))) {
    std::vector<Move> moves;
    add_moves(operand, moves);
    const auto is_it = [&](Move move) { return ((move.event ^ event) & ~engine::hidden_bit) == 0; };
    if (is_relabelling(form) || std::ranges::any_of(moves, is_it)) return source_of(operand, event);
  }
  return std::nullopt;
}

}  // namespace hanrei::csp

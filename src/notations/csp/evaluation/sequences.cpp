#include <algorithm>

#include "notations/csp/evaluation/evaluator.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

constexpr std::int64_t longest_sequence = std::int64_t{1} << 22U;
constexpr values::Finality lazy = values::Finality::provisional;

}  // namespace

Evaluator::Opened Evaluator::open(Value sequence) {
  sequence = force(sequence);
  if (!sequence.is(own::stream)) return {store.items(checked(sequence, Kind::sequence)), sequence, nil_};
  const Values parts = store.items(sequence);
  return {store.items(parts[0]).subspan(store.tag(sequence)), parts[0], parts[1]};
}

// The tail of a long sequence shares its items, so that walking down it takes linear time.
Value Evaluator::drop(const Opened& opened, std::size_t count) {
  constexpr std::size_t most_copied = 32;
  const Values kept = opened.items.subspan(count);
  if (kept.empty()) return opened.rest;
  if (opened.rest == nil_ && kept.size() <= most_copied) return store.make(Kind::sequence, kept);
  return store.make(own::stream, {opened.whole, opened.rest}, store.items(opened.whole).size() - kept.size(), lazy);
}

Value Evaluator::append(Value front, Value back) {
  const Opened opened = open(front);
  if (opened.items.empty()) return force(back);
  if (opened.rest == nil_ && back.is(Kind::sequence)) {
    std::vector<Value> items(opened.items.begin(), opened.items.end());
    std::ranges::copy(store.items(back), std::back_inserter(items));
    if (std::ssize(items) > 4 * longest_sequence)
      fail("this sequence has more than " + with_commas(4 * longest_sequence) + " items");
    return store.make(Kind::sequence, items);
  }
  return drop({opened.items, opened.whole,
               opened.rest == nil_ ? back : store.make(own::appended, {opened.rest, back}, 0, lazy)},
              0);
}

std::optional<Value> Evaluator::flatten(Value stream, std::size_t most) {
  if (const Value known = result_of(stream); !known.is(own::unknown)) return known;
  std::vector<Value> items;
  for (Opened opened = open(stream); !opened.items.empty(); opened = open(opened.rest)) {
    if (items.size() > most) return std::nullopt;
    items.insert(items.end(), opened.items.begin(), opened.items.end());
  }
  const Value flat = store.make(Kind::sequence, items);
  return result_of(stream) = flat;
}

Values Evaluator::list(Value sequence) {
  sequence = force(sequence);
  if (!sequence.is(own::stream)) return store.items(checked(sequence, Kind::sequence));
  const Span needed_at = at_;
  if (const auto flat = flatten(sequence, longest_sequence)) return store.items(*flat);
  at_ = needed_at;
  fail("all of a sequence is needed here that has no end, or more than " + with_commas(longest_sequence) + " items");
}

Value Evaluator::count_on(Value counting) {
  constexpr std::int64_t stretch = 64;
  const Values bounds = store.items(counting);
  const std::int64_t next = bounds[0].number();
  if (next - bounds[1].number() > 2 * longest_sequence)
    fail("this reads more than " + with_commas(2 * longest_sequence) + " items of an endless sequence");
  std::vector<Value> numbers(stretch);
  for (std::int64_t i = 0; i < stretch; ++i) numbers[i] = values::integer(next + i);
  return append(store.make(Kind::sequence, numbers),
                store.make(own::counting, {values::integer(next + stretch), bounds[1]}, 0, lazy));
}

Value Evaluator::generate_items(const Expr& items, Frame frame) {
  std::vector<Value> made;
  for (const Expr& item : items.parts) {
    if (item.op != Op::range) {
      made.push_back(delay(item, frame, false));
      continue;
    }
    const Value first = values::integer(number(item[0], frame));
    if (item.parts.size() == 1)
      return append(store.make(Kind::sequence, made), store.make(own::counting, {first, first}, 0, lazy));
    const Value range = sets.range(first.number(), number(item[1], frame));
    stand_at(item.span);
    std::ranges::copy(sets.members(range), std::back_inserter(made));
  }
  return store.make(Kind::sequence, made);
}

Value Evaluator::generate(const Expr& comprehension, std::size_t statement, Frame frame) {
  for (; statement < comprehension[0].parts.size(); ++statement) {
    const Expr& next = comprehension[0][statement];
    if (next.op == Op::generator) return generate_from(comprehension, statement, evaluate(next[0], frame), frame);
    if (!truth(next, frame)) return nil_;
  }
  return generate_items(comprehension[1], frame);
}

// It goes on as long as the source's items are at hand, and no further than it must if they may have no end.
Value Evaluator::generate_from(const Expr& comprehension, std::size_t statement, Value source, Frame frame) {
  const auto resumed = [&](Value rest) {
    std::vector<Value> items{values::integer(static_cast<std::int64_t>(statement)), rest};
    items.insert(items.end(), frame.begin(), frame.end());
    return store.make(own::resumed, items, comprehension.id, lazy);
  };
  std::vector<Value> made;
  for (Opened opened = open(source); !opened.items.empty(); opened = open(opened.rest)) {
    for (std::size_t i = 0; i < opened.items.size(); ++i) {
      if (++calls_ % 1024 == 0) budget.check();
      if (!match(comprehension[0][statement][1], opened.items[i], frame)) continue;
      const Value piece = generate(comprehension, statement + 1, frame);
      if (piece.is(own::stream) || (piece != nil_ && opened.rest != nil_))
        return append(store.make(Kind::sequence, made), append(piece, resumed(drop(opened, i + 1))));
      std::ranges::copy(store.items(piece), std::back_inserter(made));
    }
  }
  return store.make(Kind::sequence, made);
}

}  // namespace hanrei::csp

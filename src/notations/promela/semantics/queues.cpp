#include "notations/promela/semantics/queues.hpp"

namespace hanrei::promela {
namespace {

using guarded::Assign;
using guarded::block_of;
using guarded::Let;
using guarded::Local;
using guarded::Operator;

constexpr std::size_t first_value_temporary = 8;
constexpr Integer longest_unrolled = 2;

}  // namespace

Expr matches(const Pattern& pattern, const std::function<Expr(std::size_t)>& field) {
  std::vector<Expr> tests;
  for (std::size_t number = 0; number < pattern.size(); ++number) {
    if (const auto& wanted = pattern[number]) tests.push_back(equal(field(number), *wanted));
  }
  return all_of(tests);
}

Expr cut_to(Interval range, const Expr& value) {
  if (range.contains(value->range)) return value;
  return binary(Operator::bit_and, value - range.min, range.max - range.min) + range.min;
}

Block with_values(const std::vector<Expr>& values, const std::function<Block(const std::vector<Expr>&)>& use) {
  const auto local = [&](std::size_t i) { return temporary(first_value_temporary + i, values[i]->range); };
  std::vector<Expr> kept;
  kept.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) kept.push_back(values[i].constant() ? values[i] : local(i));
  Block block = use(kept);
  for (std::size_t i = values.size(); i-- > 0;) {
    if (!values[i].constant()) block = block_of(Let{local(i), values[i], std::move(block)});
  }
  return block;
}

Expr Queue::item(std::size_t field, const Expr& position) const {
  return load(queues->fields[field], (number * queues->slots) + position);
}

Expr Queue::offers(const Pattern& pattern, bool anywhere) const {
  std::vector<Expr> found;
  found.reserve(anywhere ? queues->slots : 1);
  for (Integer position = 0; position < (anywhere ? queues->slots : 1); ++position) {
    found.push_back(guarded::all_of(
        {less(position, length()), matches(pattern, [&](std::size_t field) { return item(field, position); })}));
  }
  return any_of(found);
}

Block Queue::store(const Expr& position, const std::vector<Expr>& values) const {
  Block block;
  for (std::size_t field = 0; field < values.size(); ++field)
    block.emplace_back(Assign{queues->fields[field], (number * queues->slots) + position, values[field]});
  return block;
}

Block Queue::copy(const Expr& from, const Expr& to) const {
  std::vector<Expr> values;
  values.reserve(queues->fields.size());
  for (std::size_t field = 0; field < queues->fields.size(); ++field) values.push_back(item(field, from));
  return store(to, values);
}

Block Queue::put(const std::vector<Expr>& values, bool in_order) const {
  const Local last = temporary(0, {0, queues->slots - 1});
  Block block = in_order ? with_values(values, [&](const auto& kept) { return insert_in_order(last, kept); })
                         : store(last, values);
  block.emplace_back(Assign{queues->length, number, Expr(last) + 1});
  return block_of(Let{last, within(length(), last.range, engine::outgrowth(queues->length.id)), std::move(block)});
}

// It goes before the first message that is greater, even if the queue is not sorted.
Block Queue::insert_in_order(const Expr& last, const std::vector<Expr>& values) const {
  if (queues->slots == 1) return store(0, values);
  const Local place = temporary(1, last->range);
  const Local other = temporary(2, {0, queues->slots - 2});
  const Expr earlier = Expr(queues->slots - 2) - other;
  Expr is_greater = 0;
  for (std::size_t field = values.size(); field-- > 0;) {
    is_greater =
        conditional(equal(item(field, earlier), values[field]), is_greater, less(values[field], item(field, earlier)));
  }
  Block block = block_of(guarded::ForEach{
      other, when(guarded::all_of({less(earlier, last), is_greater}), block_of(guarded::Set{place, earlier}))});
  block.emplace_back(guarded::ForEach{
      other, when(guarded::all_of({less(earlier, last), less(place, earlier + 1)}), copy(earlier, earlier + 1))});
  append(block, store(place, values));
  return block_of(Let{place, last, std::move(block)});
}

Block Queue::remove(const Expr& position) const {
  const Integer last = queues->slots - 1;
  const auto move_up = [&](const Expr& place) {
    return when(binary(Operator::greater_equal, place, position), copy(place + 1, place));
  };
  std::vector<Expr> blanks;
  std::ranges::transform(queues->fields, std::back_inserter(blanks), blank_value);
  Block block;
  for (Integer place = 0; last <= longest_unrolled && place < last; ++place) append(block, move_up(place));
  if (last > longest_unrolled) {
    const Local place = temporary(2, {0, last - 1});
    block.emplace_back(guarded::ForEach{place, move_up(place), length()});
  }
  append(block, store(last, blanks));
  block.emplace_back(
      Assign{queues->length, number, within(length() - 1, queues->length.range, engine::outgrowth(queues->length.id))});
  return block;
}

Block Queue::take(const Pattern& pattern, bool anywhere, bool removes,
                  const std::function<Block(const Queue&, const Expr&)>& use) const {
  Expr found = anywhere ? queues->slots - 1 : 0;
  for (Integer position = found->range.max; position-- > 0;)
    found = conditional(matches(pattern, [&](std::size_t field) { return item(field, position); }), position, found);
  // What is received may change which queue the id means, and what the pattern asks for.
  return with_values({number, found}, [&](const std::vector<Expr>& kept) {
    const Queue same{queues, is_meant, kept[0]};
    Block block = use(same, kept[1]);
    if (removes) append(block, same.remove(kept[1]));
    return block;
  });
}

Block Queue::waiting(guarded::Waiting::Role role, Block body) const {
  if (is_meant->may_fail || number->may_fail) return body;
  guarded::Waiting statement{role, std::move(body), length()};
  for (const guarded::Variable& field : queues->fields) statement.items.push_back(field.id);
  statement.ready = guarded::any_of({negation(is_meant), role == guarded::Waiting::Role::put ? has_room() : length()});
  return block_of(std::move(statement));
}

}  // namespace hanrei::promela

#include "notations/vdm/runtime/value.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::exec {
namespace {

Value* after_header(Cell& cell) { return reinterpret_cast<Value*>(&cell + 1); }

int compare_lists(Values left, Values right, int depth) {
  const std::size_t common = std::min(left.size(), right.size());
  for (std::size_t i = 0; i < common; ++i) {
    if (const int order = compare(left[i], right[i], depth)) return order;
  }
  return static_cast<int>(left.size()) - static_cast<int>(right.size());
}

int compare_records(const Value& left, const Value& right, int depth) {
  const Shape& shape = *left.cell().shape;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (shape.fields[i].ignored) continue;
    const int order = compare(left[i], right[i], depth);
    if (order == 0) continue;
    if (shape.fields[i].has_own_equality)
      give_up("two values of " + shape.name + " are compared in a way that does not follow an 'eq' clause");
    return order;
  }
  return 0;
}

}  // namespace

void fail(std::string message) { throw Fault{.message = std::move(message)}; }
void give_up(std::string reason) { throw Fault{.message = std::move(reason), .nature = Fault::Nature::unsupported}; }

void fail_as_not(const Value& value, std::string_view wanted) {
  if (value.is(Tag::undefined)) {
    throw Fault{.message = "a value is used that is undefined, or was never assigned",
                .nature = Fault::Nature::undefined_value};
  }
  fail(brief(value) + " is not " + std::string(wanted));
}

void check_depth(int depth) {
  if (depth > most_depth) give_up("a value is nested more than " + with_commas(most_depth) + " deep");
}

// Dead cells wait in a list that runs through their `passed` members, so a deep value needs no stack.
void Value::destroy(std::int64_t word) noexcept {
  while (word != 0) {
    const auto tag = static_cast<Tag>(word & 0xFF);
    Cell& dead = *reinterpret_cast<Cell*>(word >> 8);  // NOLINT(performance-no-int-to-ptr)
    std::int64_t next = 0;
    if (dead.references != 0) std::memcpy(&next, static_cast<const void*>(&dead.passed), sizeof next);
    const auto release = [&next](const Value* first, std::size_t count) {
      for (const Value& item : Values(first, count)) {
        if (!item.is_cell() || --item.cell().references != 0) continue;
        item.cell().references = 1;
        std::memcpy(static_cast<void*>(&item.cell().passed), &next, sizeof next);
        next = item.word();
      }
    };
    if (tag == Tag::big) release_big(dead);
    release(after_header(dead), dead.items == after_header(dead) ? dead.size : 1);
    if (tag == Tag::map) release(dead.items + dead.capacity, dead.size);
    ::operator delete(&dead);
    word = next;
  }
}

Value make_cell(Tag tag, std::size_t capacity, const Shape* shape) {
  if (capacity > most_items) give_up("a collection would have more than " + with_commas(most_items) + " elements");
  const std::size_t words = tag == Tag::map ? 2 * capacity : capacity;
  auto* cell = new (::operator new(sizeof(Cell) + (words * sizeof(Value)))) Cell;
  cell->capacity = static_cast<std::uint32_t>(capacity);
  cell->shape = shape;
  cell->items = after_header(*cell);
  return {tag, cell};
}

Value make_list(Tag tag, Values items, const Shape* shape) {
  Value list = make_cell(tag, items.size(), shape);
  std::uninitialized_copy_n(items.begin(), items.size(), list.cell().items);
  list.cell().size = static_cast<std::uint32_t>(items.size());
  return list;
}

Value make_view(Tag tag, const Value& whole, std::size_t first, std::size_t count) {
  if (count <= 2) return make_list(tag, whole.items().subspan(first, count));
  Value view = make_cell(tag, 1);
  Cell& cell = view.cell();
  new (cell.items) Value(whole.cell().capacity == 0 ? *after_header(whole.cell()) : whole);
  cell.items = whole.cell().items + first;
  cell.size = static_cast<std::uint32_t>(count);
  cell.capacity = 0;
  return view;
}

Cell& make_own(Value& value, std::size_t more) {
  Cell& old = value.cell();
  const std::size_t needed = old.size + more;
  const bool is_alone = old.references == 1 && old.capacity != 0;
  if (is_alone && needed <= old.capacity) {
    old.passed = nullptr;
    old.frozen = 0;
    old.is_plain = false;
    return old;
  }
  const std::size_t doubled = std::min(2 * std::size_t{old.size}, most_items);
  Value copy = make_cell(value.tag(), is_alone ? std::max(needed, doubled) : needed, old.shape);
  Cell& cell = copy.cell();
  const auto carry = [&](const Value* from, Value* to) {
    if (is_alone) {
      std::memcpy(static_cast<void*>(to), static_cast<const void*>(from), old.size * sizeof(Value));
    } else {
      std::uninitialized_copy_n(from, old.size, to);
    }
  };
  carry(old.items, cell.items);
  if (value.is(Tag::map)) carry(old.items + old.capacity, cell.items + cell.capacity);
  cell.size = old.size;
  if (is_alone) old.size = 0;
  value = std::move(copy);
  return cell;
}

int compare_slowly(const Value& left, const Value& right, int depth) {
  if (left.is_number() && right.is_number()) return compare_numbers(left, right);
  const auto rank = [](const Value& value) { return value.is_number() ? 0 : static_cast<int>(value.tag()); };
  if (left.tag() != right.tag()) return rank(left) - rank(right);
  if (left.is(Tag::quote)) return quote_name(left).compare(quote_name(right));
  if (!left.is_cell()) return left.word() < right.word() ? -1 : 1;
  check_depth(++depth);
  const Shape* ours = left.cell().shape;
  const Shape* theirs = right.cell().shape;
  if (ours != theirs) return std::tie(ours->name, ours->number) < std::tie(theirs->name, theirs->number) ? -1 : 1;
  if (left.is(Tag::record)) return compare_records(left, right, depth);
  const int order = compare_lists(left.items(), right.items(), depth);
  return order == 0 && left.is(Tag::map) ? compare_lists(left.map_values(), right.map_values(), depth) : order;
}

bool are_equal(const Value& left, const Value& right) {
  if (left.is_cell() && right.is_cell() && left.size() != right.size()) return false;
  return compare(left, right) == 0;
}

}  // namespace hanrei::vdm::exec

#include "notations/eventb/evaluation/sort.hpp"

#include "notations/eventb/evaluation/numbers.hpp"
#include "support/sorting.hpp"

namespace hanrei::eventb::concrete {
namespace {

template <typename Merge>
Word merged(Heap& heap, Word a, Word b, const Merge& merge) {
  std::vector<Word> members(heap.items(a).size() + heap.items(b).size());
  const auto end = merge(heap.items(a), heap.items(b), members.begin()).out;
  return heap.intern({members.begin(), end});
}

}  // namespace

unsigned Sort::width() const {
  if (size != 0) return std::bit_width(static_cast<std::uint64_t>(size - 1));
  if (is_bits) return element->size;
  return kind == Type::Kind::set ? 32 : 64;
}

bool Sort::precedes(Word a, Word b) const {
  if (a == b) return false;
  if (kind == Type::Kind::pair) {
    const auto [our_first, our_second] = parts(a);
    const auto [their_first, their_second] = parts(b);
    return our_first != their_first ? left->precedes(our_first, their_first)
                                    : right->precedes(our_second, their_second);
  }
  if (kind != Type::Kind::set) return is_less(*heap, a, b);
  return std::ranges::lexicographical_compare(in_reading_order(a), in_reading_order(b),
                                              [&](Word x, Word y) { return element->precedes(x, y); });
}

std::string Sort::text(Word value) const {
  switch (kind) {
    case Type::Kind::boolean: return value != 0 ? "TRUE" : "FALSE";
    case Type::Kind::carrier: return names[value];
    case Type::Kind::pair: {
      const auto [first, second] = parts(value);
      const std::string last = right->text(second);
      return left->text(first) + " ↦ " + (right->kind == Type::Kind::pair ? "(" + last + ")" : last);
    }
    case Type::Kind::set: {
      std::string shown;
      for (const Word member : in_reading_order(value))
        shown.append(shown.empty() ? "{" : ", ").append(element->text(member));
      return shown.empty() ? "∅" : shown + "}";
    }
    default: return number_text(*heap, value);
  }
}

std::vector<Word> Sort::list(Word set) const {
  std::vector<Word> all;
  all.reserve(count(set));
  for (const Word member : members(set)) all.push_back(member);
  return all;
}

std::vector<Word> Sort::in_reading_order(Word set) const {
  std::vector<Word> all = list(set);
  std::ranges::sort(all, [&](Word a, Word b) { return element->precedes(a, b); });
  return all;
}

Word Sort::unite(Word a, Word b) const {
  return is_bits || a == 0 || b == 0 ? a | b : merged(*heap, a, b, std::ranges::set_union);
}

Word Sort::intersect(Word a, Word b) const {
  return is_bits || a == 0 || b == 0 ? a & b : merged(*heap, a, b, std::ranges::set_intersection);
}

Word Sort::subtract(Word a, Word b) const {
  return is_bits || a == 0 || b == 0 ? a & ~b : merged(*heap, a, b, std::ranges::set_difference);
}

Members Sort::around(Word relation, Word first) const {
  const Word row = element->right->size;
  if (is_bits) return Members(static_cast<std::uint64_t>(relation) & (~std::uint64_t{0} >> (64 - row) << first * row));
  const Items pairs = heap->items(relation);
  if (pairs.empty() || pairs.back() >= first_large) return Members(pairs);
  const bool is_numbered = element->size != 0;
  if (!is_numbered && (first <= -most_first || first >= most_first)) return Members(std::uint64_t{0});
  const Word low = is_numbered ? first * row : first * half - half / 2;
  const auto begin = std::ranges::lower_bound(pairs, low);
  return Members(Items(begin, std::lower_bound(begin, pairs.end(), low + (is_numbered ? row : half))));
}

void SetBuilder::add_all(Word set) {
  for (const Word member : sort_.members(set)) add(member);
}

Word SetBuilder::finish() {
  if (items_.empty()) return static_cast<Word>(bits_);
  sort_unique(items_);
  return sort_.heap->intern(items_);
}

}  // namespace hanrei::eventb::concrete

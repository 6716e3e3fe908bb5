#include "notations/vdm/runtime/splitting.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "notations/vdm/runtime/collections.hpp"

namespace hanrei::vdm::exec {
namespace {

template <typename IsFirst>
Value divided(const Value& whole, const IsFirst& is_first) {
  const std::array parts{make_cell(whole.tag(), whole.size()), make_cell(whole.tag(), whole.size())};
  for (std::size_t i = 0; i < whole.size(); ++i) {
    Cell& part = parts[is_first(i) ? 0 : 1].cell();
    if (whole.is(Tag::map)) {
      add_entry(part, whole[i], whole.map_values()[i]);
    } else {
      add_item(part, whole[i]);
    }
    part.passed = bare_type(whole);
  }
  return make_list(Tag::tuple, parts);
}

Value cut_at(const Value& whole, std::size_t cut) {
  return make_list(Tag::tuple, std::array{stretch(whole, 0, cut), stretch(whole, cut, whole.size() - cut)});
}

// The digits of `way` are the positions of the first part's members.
Value combination(const Value& whole, std::int64_t way, std::size_t count) {
  if (count > whole.size()) return {};
  if (count == 1 && way == 0 && whole.is(Tag::set)) return cut_at(whole, 1);
  std::vector<std::size_t> chosen(count);
  for (std::size_t i = count; i-- > 0; way /= std::ssize(whole)) chosen[i] = way % whole.size();
  if (way > 0) return {};
  if (std::ranges::adjacent_find(chosen, std::greater_equal()) != chosen.end()) return nil();
  return divided(whole, [&](std::size_t i) { return std::ranges::binary_search(chosen, i); });
}

}  // namespace

Value arrangement(const Value& whole, std::int64_t way, int /*unused*/) {
  const std::size_t size = whole.size();
  std::vector<std::size_t> digits(size);
  for (std::size_t base = 1; base <= size; way /= static_cast<std::int64_t>(base++)) digits[size - base] = way % base;
  if (way > 0) return {};
  std::vector<std::size_t> left(size);
  std::iota(left.begin(), left.end(), 0);
  Value tuple = make_cell(Tag::tuple, 2 * size);
  for (const std::size_t digit : digits) {
    add_item(tuple.cell(), whole[left[digit]]);
    if (whole.is(Tag::map)) add_item(tuple.cell(), whole.map_values()[left[digit]]);
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(digit));
  }
  return tuple;
}

Value split_sequence(const Value& whole, std::int64_t way, int first_size) {
  const std::int64_t size = std::ssize(whole);
  if (size == 0 || way > size + 1) return {};
  const std::int64_t cut = ((size + 1) / 2) + (way % 2 == 1 ? (way + 1) / 2 : -way / 2);
  const std::int64_t least = first_size == any_proper_size && size > 1 ? 1 : 0;
  return cut < least || cut > size - least ? nil() : cut_at(whole, cut);
}

Value split_collection(const Value& whole, std::int64_t way, int first_size) {
  if (first_size >= 0) return combination(whole, way, first_size);
  const std::size_t size = whole.size();
  if (size == 0 || (size < 62 && way >> size != 0)) return {};
  const Value parts =
      divided(whole, [&](std::size_t i) { return (i < (size + 1) / 2) != (i < 62 && ((way >> i) & 1) != 0); });
  const bool is_proper = parts[0].size() > 0 && parts[1].size() > 0;
  return is_proper || size == 1 || first_size != any_proper_size ? parts : nil();
}

Value nth_subset(const Value& set, std::int64_t way, int /*unused*/) {
  const std::size_t size = expect(set, Tag::set).size();
  std::vector<Value> members;
  for (std::size_t i = 0; way > 0; ++i) {
    if (i == size) return {};
    const std::int64_t starting_here = std::int64_t{1} << std::min<std::size_t>(size - i - 1, 62);
    if (way <= starting_here) members.push_back(set[i]);
    way -= way <= starting_here ? 1 : starting_here;
  }
  return make_list(Tag::set, members);
}

}  // namespace hanrei::vdm::exec

#include "notations/eventb/evaluation/universe.hpp"

namespace hanrei::eventb::concrete {

Universe::Universe(const Elements& elements, Window window, const Budget& budget, bool uses_bits)
    : heap_(budget), window_(window), budget_(budget), uses_bits_(uses_bits) {
  integer_.heap = boolean_.heap = &heap_;
  boolean_.kind = Type::Kind::boolean;
  boolean_.size = 2;
  for (const auto& [name, names] : elements)
    carriers_[name] = {.kind = Type::Kind::carrier, .heap = &heap_, .size = std::ssize(names), .names = names};
}

const Sort& Universe::sort_of(const Type& type) {
  const std::scoped_lock lock(mutex_);
  return find(type);
}

const Sort& Universe::find(const Type& type) {
  constexpr Word most_numbered_bits = 30;
  if (type.is(Type::Kind::integer)) return integer_;
  if (type.is(Type::Kind::carrier)) return carriers_.at(type.name());
  const bool is_set = type.is(Type::Kind::set);
  if (!is_set && !type.is(Type::Kind::pair)) return boolean_;
  const Sort* first = &find(is_set ? type.element() : type.left());
  const Sort* second = is_set ? nullptr : &find(type.right());
  const auto [entry, is_new] = composites_.try_emplace({first, second});
  Sort& sort = entry->second;
  if (!is_new) return sort;
  sort.kind = type.kind();
  sort.heap = &heap_;
  if (is_set) {
    sort.element = first;
    sort.is_bits = uses_bits_ && first->size != 0 && first->size <= 64;
    if (sort.is_bits && first->size <= most_numbered_bits) sort.size = Word{1} << first->size;
  } else {
    sort.left = first;
    sort.right = second;
    if (uses_bits_ && first->size * second->size <= Word{1} << most_numbered_bits)
      sort.size = first->size * second->size;
  }
  return sort;
}

}  // namespace hanrei::eventb::concrete

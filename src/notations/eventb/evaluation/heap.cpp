#include "notations/eventb/evaluation/heap.hpp"

namespace hanrei::eventb::concrete {

Heap::Heap(const Budget& budget) : store_(budget) { intern({}); }

Word Heap::intern(Items items) {
  const std::scoped_lock lock(mutex_);
  wanted_.clear();
  for (const Word item : items) wanted_.push_back(std::bit_cast<values::Value>(item));
  const std::size_t known = store_.size();
  // The store only hashes and compares the items of a final value, so they may be any words.
  const values::Value list = store_.make(values::Kind::sequence, wanted_, 0, values::Finality::final);
  if (store_.size() > known) {
    const auto [shelf, position] = place_of(list.number());
    if (position == 0) shelves_[shelf].resize(std::size_t{1} << (shelf + first_shelf_bits));
    shelves_[shelf][position] = {reinterpret_cast<const Word*>(store_.items(list).data()), items.size()};
  }
  return list.number();
}

}  // namespace hanrei::eventb::concrete

#include "notations/java/model/store.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hanrei::java {

std::uint32_t Store::add(Words words, Cursor& cursor) {
  const std::uint64_t hash = XXH3_64bits(words.data(), words.size_bytes());
  Shard& shard = shards_.at(hash % shards_.size());
  const std::scoped_lock lock(shard.mutex);
  const std::size_t mask = shard.slots.size() - 1;
  std::size_t position = (hash >> 32U) & mask;
  for (; shard.slots[position] != 0; position = (position + 1) & mask) {
    const std::uint64_t slot = shard.slots[position];
    if (slot >> 32U == hash >> 32U && is(slot, words)) return slot;
  }
  const std::uint32_t number = write(words, cursor);
  shard.slots[position] = (hash >> 32U << 32U) | number;
  if (++shard.size > mask / 4 * 3) grow(shard);
  return number;
}

void Store::grow(Shard& shard) {
  std::vector<std::uint64_t> slots(2 * shard.slots.size());
  for (const std::uint64_t slot : shard.slots) {
    if (slot == 0) continue;
    std::size_t position = (slot >> 32U) & (slots.size() - 1);
    while (slots[position] != 0) position = (position + 1) & (slots.size() - 1);
    slots[position] = slot;
  }
  shard.slots = std::move(slots);
}

// A string lies after its length, which may share a unit with the end of the string before.
std::uint32_t Store::write(Words words, Cursor& cursor) {
  const std::size_t units = words.size() / 2 + 1;
  if (cursor.end - cursor.next <= units) {
    const std::size_t pages = (units + 1) / page_units + 1;
    if (pages > 4) budget_.require(8 * units);
    budget_.check_memory();
    const std::scoped_lock lock(mutex_);
    if (page_count_ + pages > most_pages) throw LimitReached(Limit::states);
    std::uint32_t* block = blocks_.emplace_back(2 * pages * page_units).data();
    cursor.next = page_count_ * page_units + 1;
    for (std::size_t i = 0; i < pages; ++i) pages_[page_count_++] = block + 2 * i * page_units;
    cursor.end = page_count_ * page_units;
  }
  const std::uint32_t number = cursor.next;
  cursor.next += units;
  std::uint32_t* target = address_of(number);
  target[-1] = words.size();
  std::ranges::copy(words, target);
  return number;
}

}  // namespace hanrei::java

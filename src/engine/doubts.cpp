#include "engine/doubts.hpp"

#include <bit>

#include "engine/levels.hpp"
#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

// Keys, each of which any thread can tick off.
class Checklist {
 public:
  explicit Checklist(std::size_t most)
      : slots_(std::bit_ceil(3 * most)), ticks_(slots_.size()), shift_(64 - std::countr_zero(slots_.size())) {}

  void prefetch(Key key) const { __builtin_prefetch(&slots_[scramble(key) >> shift_]); }

  void add(Key key) {
    for (Word held = 0; held != key + 1;) {
      held = 0;
      if (std::atomic_ref(slots_[position_of(key)]).compare_exchange_strong(held, key + 1)) return;
    }
  }
  // A key of the next level comes only once.
  void tick(Key key) {
    if (const std::size_t at = position_of(key); slots_[at] != 0) ticks_[at] = 1;
  }
  bool is_ticked(Key key) { return ticks_[position_of(key)] != 0; }

 private:
  // Of its slot, or of a free one.
  std::size_t position_of(Key key) {
    for (std::size_t at = scramble(key) >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
      if (const Word held = std::atomic_ref(slots_[at]).load(std::memory_order_relaxed); held == 0 || held == key + 1)
        return at;
    }
  }

  std::vector<Word> slots_;  // the key plus one
  std::vector<std::uint8_t> ticks_;
  int shift_;
};

template <typename Item>
void for_each_prefetched(std::span<const Item> items, const Checklist& list, const auto& key_of, const auto& visit) {
  constexpr std::size_t ahead = 16;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i + ahead < items.size()) list.prefetch(std::invoke(key_of, items[i + ahead]));
    visit(items[i]);
  }
}

}  // namespace

std::vector<Key> unsettled(std::span<std::vector<Doubt>* const> lists, std::span<const Keys> next_level,
                           WorkerPool& pool) {
  std::size_t count = 0;
  for (const auto* doubts : lists) count += doubts->size();
  Checklist list(count + 1);
  std::vector<Keys> shares;
  const bool together = divide(next_level, shares);
  const auto for_each_doubt = [&](std::size_t number, const auto& visit) {
    for_each_prefetched<Doubt>(*lists[number], list, &Doubt::successor, visit);
  };
  pool.for_each(together, lists.size(), [&](unsigned /*worker*/, std::size_t number) {
    for_each_doubt(number, [&](const Doubt& doubt) { list.add(doubt.successor); });
  });
  pool.for_each(together, shares.size(), [&](unsigned /*worker*/, std::size_t share) {
    for_each_prefetched(shares[share], list, std::identity{}, [&](Key key) { list.tick(key); });
  });
  std::vector<std::vector<Key>> found(lists.size());
  pool.for_each(together, lists.size(), [&](unsigned /*worker*/, std::size_t number) {
    std::vector<Key> sources;
    for_each_doubt(number, [&](const Doubt& doubt) {
      if (!list.is_ticked(doubt.successor)) sources.push_back(doubt.source);
    });
    found[number] = std::move(sources);
    lists[number]->clear();
  });
  std::vector<Key> all;
  for (const auto& sources : found) all.insert(all.end(), sources.begin(), sources.end());
  return all;
}

}  // namespace hanrei::engine

#include "engine/state_store.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

// An inserter looks at the table's load once a round, and reports its additions about as often.
constexpr std::size_t round_size = 1024;
// Even at its fullest, the table has room for what all threads may add unnoticed.
constexpr std::size_t least_slots_per_thread = 32 * round_size;
constexpr double usual_load = 0.75;
constexpr double fullest_load = 0.9;
// A probe starts at the beginning of a cache line, so that it seldom needs a second one.
constexpr std::size_t line_slots = 8;
constexpr std::size_t prefetch_distance = 32;
constexpr Word top_bit = Word{1} << 63U;

// A view that the compiler can keep in registers.
struct Table {
  Word* slots;
  std::size_t size;

  explicit Table(const Pages& pages) : slots(pages.data()), size(pages.size()) {}

  [[nodiscard]] std::size_t home(Word key) const {
    return static_cast<std::size_t>((static_cast<__uint128_t>(key) * size) >> 64U) & ~(line_slots - 1);
  }
  [[nodiscard]] std::size_t after(std::size_t position) const { return position + 1 == size ? 0 : position + 1; }
  [[nodiscard]] Word load(std::size_t position) const {
    return std::atomic_ref(slots[position]).load(std::memory_order_acquire);
  }
  // Returns what the slot held: zero if it is now `entry`.
  [[nodiscard]] Word claim(std::size_t position, Word entry) const {
    Word held = 0;
    std::atomic_ref(slots[position]).compare_exchange_strong(held, entry, std::memory_order_acq_rel);
    return held;
  }
  void prefetch(Word key) const { __builtin_prefetch(slots + home(key)); }

  // A line fills from its start, so it can be searched whole, without a branch. False if the entry was there.
  [[nodiscard]] bool add(Word entry) const {
    for (std::size_t line = home(entry);;) {
      bool found = false;
      std::size_t used = 0;
#pragma GCC unroll 8
      for (std::size_t i = 1; i <= line_slots; ++i) {
        const Word held = load(line + line_slots - i);  // backwards, so that the used slots that are seen have no gap
        found |= held == entry;
        used += held != 0 ? 1 : 0;
      }
      if (found) return false;
      if (used == line_slots) {
        line = after(line + line_slots - 1);
      } else if (claim(line + used, entry) == 0) {
        return true;
      }
    }
  }
};

std::uint64_t slots_at(double load, std::size_t slots) {
  return static_cast<std::uint64_t>(load * static_cast<double>(slots));
}

}  // namespace

StateStore::StateStore(unsigned threads, const Budget& budget)
    : budget_(budget),
      slots_(least_slots_per_thread * std::max(threads, 2U)),
      crowded_at_(slots_at(usual_load, slots_.size())) {}

Keys StateStore::Inserter::insert(Keys keys) {
  while (!keys.empty() && !store_->crowded()) {
    const Keys round = keys.first(std::min(keys.size(), round_size));
    insert_round(round);
    keys = keys.subspan(round.size());
    if (added_ - reported_ >= round_size) {
      store_->size_.fetch_add(added_ - reported_, std::memory_order_relaxed);
      reported_ = added_;
    }
  }
  return keys;
}

void StateStore::Inserter::insert_round(Keys keys) {
  const Table table(store_->slots_);
  std::array<Word, round_size> entries;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Key* const out = log.prepare(keys.size());
  // Neighbours in the queue share most of their successors. Those met a moment ago are dropped here, without a
  // branch or a visit to main memory.
  std::size_t count = 0;
  for (const Key key : keys) {
    const Word entry = scramble(key | top_bit);
    Word& recent = recent_[entry >> (64 - recent_bits)];
    entries[count] = entry;
    out[count] = key;
    count += recent != entry ? 1 : 0;
    recent = entry;
  }
  for (std::size_t i = 0; i < std::min(count, prefetch_distance); ++i) table.prefetch(entries[i]);
  std::size_t added = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (i + prefetch_distance < count) table.prefetch(entries[i + prefetch_distance]);
    out[added] = out[i];
    added += table.add(entries[i]) ? 1 : 0;
  }
  log.keep(added);
  added_ += added;
}

void StateStore::grow(WorkerPool& pool) {
  constexpr std::size_t piece = Pages::huge_page_words;
  const std::size_t old_size = slots_.size();
  // Old pieces are given back as they are moved, so only the difference is new. The rest of the headroom is for the
  // log of the states that will fill the new slots.
  const std::uint64_t headroom = budget_.headroom() / sizeof(Word);
  const std::uint64_t in_flight = std::min<std::uint64_t>(old_size, 3 * piece * pool.size());
  const std::uint64_t affordable = (headroom - std::min(headroom, in_flight)) / 2;
  const std::size_t wanted = old_size < 4 * piece ? 3 * old_size : old_size / 2;
  const std::size_t extra = std::min<std::uint64_t>(wanted, affordable) / line_slots * line_slots;
  if (extra < old_size / 8) {
    crowded_at_ = slots_at(fullest_load, old_size);
    if (crowded()) throw LimitReached(Limit::memory);
    return;
  }

  Pages larger(old_size + extra);
  const Table table(larger);

  pool.for_each(old_size > piece, (old_size + piece - 1) / piece, [&](unsigned, std::size_t number) {
    budget_.check();
    const std::span slots(slots_.data() + (number * piece), std::min(piece, old_size - (number * piece)));
    std::size_t used = 0;
    for (const Word entry : slots) {  // closing the gaps first saves a branch that cannot be predicted
      slots[used] = entry;
      used += entry != 0 ? 1 : 0;
    }
    for (const Word entry : slots.first(used)) {
      std::size_t position = table.home(entry);
      while (table.load(position) != 0 || table.claim(position, entry) != 0) position = table.after(position);
    }
    slots_.release(number * piece, slots.size());
  });
  slots_ = std::move(larger);
  crowded_at_ = slots_at(usual_load, slots_.size());
}

}  // namespace hanrei::engine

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
constexpr Word index_mask = 0xFFFFFFFFU;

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

  struct Scan {
    unsigned matches = 0;  // a bit for each slot
    std::size_t used = 0;
  };

  // A line fills from its start, so it can be searched whole, without a branch.
  [[nodiscard]] Scan scan(std::size_t line, Word key, Word key_mask) const {
    Scan result;
#pragma GCC unroll 8
    for (std::size_t i = 1; i <= line_slots; ++i) {
      const Word held = load(line + line_slots - i);  // backwards, so that the used slots that are seen have no gap
      result.matches = (2 * result.matches) + ((held & key_mask) == key ? 1 : 0);
      result.used += held != 0 ? 1 : 0;
    }
    return result;
  }

  // Adds `make_entry()` unless `is_same(position)` for a slot with this key.
  [[nodiscard]] bool add(Word key, Word key_mask, const auto& is_same, const auto& make_entry) const {
    for (std::size_t line = home(key);;) {
      auto [matches, used] = scan(line, key, key_mask);
      for (; matches != 0; matches &= matches - 1) {
        if (is_same(line + std::countr_zero(matches))) return false;
      }
      if (used == line_slots) {
        line = after(line + line_slots - 1);
      } else if (claim(line + used, make_entry()) == 0) {
        return true;
      }
    }
  }
};

std::uint64_t slots_at(double load, std::size_t slots) {
  return static_cast<std::uint64_t>(load * static_cast<double>(slots));
}

}  // namespace

StateStore::StateStore(std::size_t state_bits, std::size_t state_words, unsigned threads, const Budget& budget)
    : narrow_(state_bits < 64),
      state_words_(state_words),
      budget_(budget),
      log_(state_words, budget),
      slots_(least_slots_per_thread * std::max(threads, 2U)),
      crowded_at_(slots_at(usual_load, slots_.size())) {}

StateView StateStore::Inserter::insert(StateView states) {
  while (!states.empty() && !store_->crowded()) {
    const StateView round = states.first(std::min(states.size(), round_size * store_->state_words_));
    if (store_->narrow_) {
      insert_narrow(round);
    } else {
      insert_wide(round);
    }
    states = states.subspan(round.size());
    if (added_ - reported_ >= round_size) {
      store_->size_.fetch_add(added_ - reported_, std::memory_order_relaxed);
      reported_ = added_;
    }
  }
  return states;
}

void StateStore::Inserter::insert_narrow(StateView states) {
  const Table table(store_->slots_);
  std::array<Word, round_size> keys;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Word* const out = writer_.prepare(states.size());
  // Neighbours in the queue share most of their successors. Those met a moment ago are dropped here, without a
  // branch or a visit to main memory.
  std::size_t count = 0;
  for (const Word state : states) {
    const Word key = scramble(state | top_bit);
    Word& recent = recent_[key >> (64 - recent_bits)];
    keys[count] = key;
    out[count] = state;
    count += recent != key ? 1 : 0;
    recent = key;
  }
  for (std::size_t i = 0; i < std::min(count, prefetch_distance); ++i) table.prefetch(keys[i]);
  std::size_t added = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (i + prefetch_distance < count) table.prefetch(keys[i + prefetch_distance]);
    out[added] = out[i];
    added += table.add(keys[i], ~Word{0}, [](std::size_t) { return true; }, [&] { return keys[i]; }) ? 1 : 0;
  }
  writer_.keep(added);
  added_ += added;
}

void StateStore::Inserter::insert_wide(StateView states) {
  const Table table(store_->slots_);
  const StateLog& log = store_->log_;
  const std::size_t words = store_->state_words_;
  const std::size_t count = states.size() / words;
  std::array<Word, round_size> tags;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t i = 0; i < count; ++i) {
    tags[i] = std::max(hash_state(states.subspan(i * words, words)) & ~index_mask, index_mask + 1);
    table.prefetch(tags[i]);
  }
  const auto state_at = [&](std::size_t position) { return log.at(static_cast<std::uint32_t>(table.load(position))); };
  // The second miss of a known state, in the log, is also taken ahead of time.
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t line = table.home(tags[i]);
    const auto [matches, used] = table.scan(line, tags[i], ~index_mask);
    if (matches != 0) {
      __builtin_prefetch(state_at(line + std::countr_zero(matches)));
    } else if (used == line_slots) {
      __builtin_prefetch(table.slots + table.after(line + line_slots - 1));
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const StateView state = states.subspan(i * words, words);
    const auto is_same = [&](std::size_t position) {
      return std::equal(state.begin(), state.end(), state_at(position));
    };
    // The state is in the log before its slot is published, so no reader ever waits.
    const auto make_entry = [&] {
      std::ranges::copy(state, writer_.prepare(1));
      if (writer_.next_index() > index_mask) throw LimitReached(Limit::states);
      return tags[i] | writer_.next_index();
    };
    if (!table.add(tags[i], ~index_mask, is_same, make_entry)) continue;
    writer_.keep(1);
    ++added_;
  }
}

void StateStore::grow(WorkerPool& pool) {
  constexpr std::size_t piece = Pages::huge_page_words;
  const std::size_t old_size = slots_.size();
  // Old pieces are given back as they are moved, so only the difference is new. The rest of the headroom is for the
  // log of the states that will fill the new slots.
  const std::uint64_t headroom = budget_.headroom() / sizeof(Word);
  const std::uint64_t in_flight = std::min<std::uint64_t>(old_size, 3 * piece * pool.size());
  const std::uint64_t affordable = (headroom - std::min(headroom, in_flight)) / (1 + state_words_);
  const std::size_t wanted = old_size < 4 * piece ? 3 * old_size : old_size / 2;
  const std::size_t extra = std::min<std::uint64_t>(wanted, affordable) / line_slots * line_slots;
  if (extra < old_size / 8) {
    crowded_at_ = slots_at(fullest_load, old_size);
    if (crowded()) throw LimitReached(Limit::memory);
    return;
  }

  Pages larger(old_size + extra);
  const Table table(larger);
  const Word key_mask = narrow_ ? ~Word{0} : ~index_mask;
  pool.for_each(old_size > piece, (old_size + piece - 1) / piece, [&](unsigned, std::size_t number) {
    budget_.check();
    const std::span slots(slots_.data() + (number * piece), std::min(piece, old_size - (number * piece)));
    std::size_t used = 0;
    for (const Word entry : slots) {  // closing the gaps first saves a branch that cannot be predicted
      slots[used] = entry;
      used += entry != 0 ? 1 : 0;
    }
    for (const Word entry : slots.first(used)) {
      std::size_t position = table.home(entry & key_mask);
      while (table.load(position) != 0 || table.claim(position, entry) != 0) position = table.after(position);
    }
    slots_.release(number * piece, slots.size());
  });
  slots_ = std::move(larger);
  crowded_at_ = slots_at(usual_load, slots_.size());
}

}  // namespace hanrei::engine

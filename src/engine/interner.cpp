#include "engine/interner.hpp"

#include <algorithm>
#include <mutex>

#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

constexpr std::uint32_t numbers_per_claim = 64;
constexpr std::size_t interning_round = 256;
// Two numbers must fit in 63 bits.
constexpr std::size_t most_numbers = std::size_t{1} << 31U;

}  // namespace

struct Interner::Table {
  Word* words;
  std::uint32_t* slots;
  std::size_t size;

  Table(const Pages& word_pages, const Pages& slot_pages)
      : words(word_pages.data()),
        slots(reinterpret_cast<std::uint32_t*>(slot_pages.data())),
        size(2 * slot_pages.size()) {}

  [[nodiscard]] std::uint32_t home(Word word) const {
    return static_cast<std::uint32_t>(((scramble(word) >> 32U) * size) >> 32U);
  }
  [[nodiscard]] std::size_t after(std::size_t position) const { return position + 1 == size ? 0 : position + 1; }
  [[nodiscard]] std::uint32_t load(std::size_t position) const {
    return std::atomic_ref(slots[position]).load(std::memory_order_acquire);
  }

  // Takes both cache misses of each word ahead of time, and leaves its home in `homes`.
  void prefetch(std::span<const Word> wanted, std::uint32_t* homes) const {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      homes[i] = home(wanted[i]);
      __builtin_prefetch(slots + homes[i]);
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) __builtin_prefetch(words + load(homes[i]));
  }

  // Moves on to the word's slot, or to a free one, and returns what that holds.
  std::uint32_t seek(Word word, std::size_t& position) const {
    for (;; position = after(position)) {
      const std::uint32_t number = load(position);
      if (number == absent || words[number] == word) return number;
    }
  }
};

Interner::Interner(std::size_t expected, const Budget& budget) : budget_(budget) {
  const std::size_t capacity = expected + (std::size_t{2} * numbers_per_claim);
  if (capacity > most_numbers) throw LimitReached(Limit::states);
  if (capacity > Pages::huge_page_words) budget.require(2 * capacity * sizeof(Word));
  words_ = Pages(capacity);
  slots_ = Pages(capacity);
}

void Interner::add(std::span<const Word> words, std::uint32_t* numbers, Cursor& cursor) {
  while (!words.empty()) {
    const auto round = words.first(std::min(words.size(), interning_round));
    const std::size_t done = add_while_room(round, numbers, cursor);
    if (done < round.size()) grow();
    words = words.subspan(done);
    numbers += done;
  }
}

std::size_t Interner::add_while_room(std::span<const Word> words, std::uint32_t* numbers, Cursor& cursor) {
  const std::shared_lock lock(mutex_);
  const Table table(words_, slots_);
  table.prefetch(words, numbers);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::size_t position = numbers[i];
    while ((numbers[i] = table.seek(words[i], position)) == absent) {
      if (cursor.next == cursor.end) {
        std::uint64_t first = claimed_.load();
        do {
          if (first + numbers_per_claim > words_.size()) return i;
        } while (!claimed_.compare_exchange_weak(first, first + numbers_per_claim));
        cursor = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first + numbers_per_claim)};
      }
      table.words[cursor.next] = words[i];
      std::uint32_t held = absent;
      if (std::atomic_ref(table.slots[position]).compare_exchange_strong(held, cursor.next)) ++cursor.next;
    }
  }
  return words.size();
}

void Interner::find(std::span<const Word> words, std::uint32_t* numbers) const {
  const std::shared_lock lock(mutex_);
  const Table table(words_, slots_);
  table.prefetch(words, numbers);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::size_t position = numbers[i];
    numbers[i] = table.seek(words[i], position);
  }
}

void Interner::grow() {
  const std::scoped_lock lock(mutex_);
  const std::size_t used = claimed_;
  if (used + numbers_per_claim <= words_.size()) return;  // another thread was first
  if (words_.size() == most_numbers) throw LimitReached(Limit::states);
  const std::size_t capacity = std::min(most_numbers, 2 * words_.size());
  if (capacity > Pages::huge_page_words) budget_.require(3 * words_.size() * sizeof(Word));
  // A claimed number may be unused, or hold a word that lost a race, so the slots say which count.
  std::vector<bool> counts(used);
  const Table old(words_, slots_);
  for (const std::uint32_t number : std::span(old.slots, old.size)) counts[number] = true;
  Pages words(capacity);
  Pages slots(capacity);
  slots_ = Pages();
  std::copy_n(words_.data(), used, words.data());
  words_ = std::move(words);
  slots_ = std::move(slots);

  constexpr std::size_t ahead = 16;
  const Table table(words_, slots_);
  for (std::size_t number = 1; number < used; ++number) {
    __builtin_prefetch(table.slots + table.home(table.words[number + ahead]));
    if (!counts[number]) continue;
    std::size_t position = table.home(table.words[number]);
    while (table.slots[position] != absent) position = table.after(position);
    table.slots[position] = static_cast<std::uint32_t>(number);
  }
}

}  // namespace hanrei::engine

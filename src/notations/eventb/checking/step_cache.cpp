#include "notations/eventb/checking/step_cache.hpp"

namespace hanrei::eventb::concrete {

void StepCache::fire(Frame& frame, Found found) {
  constexpr std::size_t capacity = 1024;
  constexpr Word steps_worth_saving = 32;
  constexpr std::size_t most_words = 512;
  if (entries_.empty()) {
    const Word fuel = frame.fuel;
    transition_.fire(frame, found);
    if (fuel - frame.fuel > steps_worth_saving) entries_.resize(capacity);
    return;
  }
  const std::span<const Slot> reads = transition_.reads();
  const std::span<Word> news = transition_.new_values(frame);
  Entry& entry = entries_[frame.hash(0, reads) & (capacity - 1)];
  bool is_known = entry.is_filled;
  for (std::size_t i = 0; is_known && i < reads.size(); ++i) is_known = entry.words[i] == frame.slots[reads[i]];
  if (is_known) {
    for (std::size_t step = 0; step < entry.steps; ++step) {
      std::copy_n(entry.words.data() + reads.size() + step * news.size(), news.size(), news.begin());
      found();
    }
    frame.gap = entry.gap;
    return;
  }
  entry.is_filled = false;
  entry.steps = 0;
  entry.words.clear();
  for (const Slot slot : reads) entry.words.push_back(frame.slots[slot]);
  transition_.fire(frame, [&] {
    if (entry.words.size() <= most_words) entry.words.insert(entry.words.end(), news.begin(), news.end());
    ++entry.steps;
    return found();
  });
  entry.gap = frame.gap;
  entry.is_filled = entry.words.size() <= most_words && !frame.is_troubled() && frame.gap != Gap::doubted;
}

}  // namespace hanrei::eventb::concrete

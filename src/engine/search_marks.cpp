#include "engine/search_marks.hpp"

#include <functional>

namespace hanrei::engine {

void SearchMarks::add(bool cuts_runs, std::span<const std::uint8_t> more) {
  runs_were_cut |= cuts_runs;
  of_model.resize(std::max(of_model.size(), more.size()));
  std::ranges::transform(more, of_model, of_model.begin(), std::bit_or<std::uint8_t>{});
}

std::vector<Word> SearchMarks::words() const {
  std::vector<Word> words(of_model.begin(), of_model.end());
  words.push_back(runs_were_cut ? 1 : 0);
  return words;
}

SearchMarks SearchMarks::from(StateView words) { return {words.back() != 0, {words.begin(), words.end() - 1}}; }

}  // namespace hanrei::engine

#pragma once

#include "engine/successors.hpp"

namespace hanrei::engine {

// What a search has met on the side, and keeps only once. Threads, ranks and sittings add theirs together.
struct SearchMarks {
  bool runs_were_cut = false;
  std::vector<std::uint8_t> of_model;

  void add(bool cuts_runs, std::span<const std::uint8_t> more);
  void add(const SearchMarks& more) { add(more.runs_were_cut, more.of_model); }
  [[nodiscard]] std::vector<Word> words() const;
  static SearchMarks from(StateView words);
};

}  // namespace hanrei::engine

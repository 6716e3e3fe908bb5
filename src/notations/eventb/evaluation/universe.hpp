#pragma once

#include <atomic>
#include <map>

#include "notations/eventb/evaluation/sort.hpp"

namespace hanrei::eventb::concrete {

// The integers that are tried where nothing else limits a choice.
struct Window {
  Word least = -1;
  Word most = 3;
};

// The names of the elements of each carrier set.
using Elements = std::map<std::string, std::vector<std::string>>;

// All values, for one choice of the carrier sets. Any thread may use it.
class Universe {
 public:
  Universe(const Elements& elements, Window window, const Budget& budget, bool uses_bits = true);

  const Sort& sort_of(const Type& type);
  [[nodiscard]] Heap& heap() { return heap_; }
  [[nodiscard]] Window window() const { return window_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  // For the results of one expression in a frame's memo.
  Word next_memo_key() { return ++memo_keys_; }

 private:
  const Sort& find(const Type& type);

  Heap heap_;
  Window window_;
  const Budget& budget_;
  bool uses_bits_;
  std::atomic<Word> memo_keys_ = 0;
  std::mutex mutex_;
  Sort integer_;
  Sort boolean_;
  std::map<std::string, Sort> carriers_;
  std::map<std::pair<const Sort*, const Sort*>, Sort> composites_;  // a set has no second part
};

}  // namespace hanrei::eventb::concrete

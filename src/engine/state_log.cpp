#include "engine/state_log.hpp"

#include <algorithm>

namespace hanrei::engine {
namespace {
constexpr std::size_t block_size = std::size_t{1} << 16U;
}

void StateLog::take_block() {
  close_run();
  if (spare_.empty()) {
    budget_.check_memory();
    spare_.emplace_back(block_size);
  }
  run_start_ = next_ = blocks_.emplace_back(std::move(spare_.back())).data();
  spare_.pop_back();
  room_ = block_size;
}

void StateLog::close_run() {
  if (next_ != run_start_) runs_.emplace_back(run_start_, next_);
  run_start_ = next_;
}

void StateLog::hand_over(std::vector<Keys>& runs) {
  close_run();
  runs.insert(runs.end(), runs_.begin(), runs_.end());
  runs_.clear();
}

void StateLog::preserve() {
  std::ranges::move(blocks_, std::back_inserter(preserved_));
  blocks_.clear();
}

void StateLog::recycle() {
  for (; recyclable_ > 0; --recyclable_) {
    spare_.push_back(std::move(blocks_.front()));
    blocks_.pop_front();
  }
  recyclable_ = std::max<std::size_t>(blocks_.size(), 1) - 1;  // the last is still being written
}

}  // namespace hanrei::engine

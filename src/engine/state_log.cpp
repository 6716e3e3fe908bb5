#include "engine/state_log.hpp"

#include <bit>

namespace hanrei::engine {
namespace {
constexpr std::size_t most_blocks = std::size_t{1} << 22U;
}

StateLog::StateLog(std::size_t state_words, const Budget& budget)
    : state_words_(state_words),
      block_bits_(std::bit_width((Pages::huge_page_words - 1) / state_words)),
      budget_(budget),
      directory_(std::min(most_blocks, std::size_t{1} << (32 - block_bits_))) {}

void StateLog::Writer::take_block() {
  close_run();
  const std::size_t block_states = std::size_t{1} << log_->block_bits_;
  const std::size_t words = block_states * log_->state_words_;
  const std::scoped_lock lock(log_->mutex_);
  log_->budget_.require(words * sizeof(Word));
  const std::size_t number = log_->blocks_.size();
  if (number == most_blocks) throw LimitReached(Limit::states);
  run_start_ = next_ = log_->blocks_.emplace_back(words).data();
  if (number < log_->directory_.size()) reinterpret_cast<Word**>(log_->directory_.data())[number] = next_;
  room_ = block_states;
  next_index_ = number * block_states;
}

void StateLog::Writer::close_run() {
  if (next_ != run_start_) runs_.emplace_back(run_start_, next_);
  run_start_ = next_;
}

void StateLog::Writer::hand_over(std::vector<StateView>& runs) {
  close_run();
  runs.insert(runs.end(), runs_.begin(), runs_.end());
  runs_.clear();
}

}  // namespace hanrei::engine

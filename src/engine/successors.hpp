#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace hanrei::engine {

// A state is a fixed number of words, and unused bits are zero. Several states lie end to end in a StateView.
using Word = std::uint64_t;
using State = std::vector<Word>;
using StateView = std::span<const Word>;

// A model numbers these as it likes; only it knows what they stand for.
enum class Label : std::uint32_t {};
enum class FaultId : std::uint32_t {};
enum class PredicateId : std::uint32_t {};

// A step that exists, but is not to be taken. It is no fault, and cuts no run short.
inline constexpr FaultId excluded_step{(1U << 31U) - 2};
// Faults from this one up are not the user's: they say that the model cannot follow a step.
inline constexpr FaultId overlong_step{(1U << 31U) - 1};
inline bool is_beyond_model(FaultId fault) { return fault >= overlong_step; }
// A model may guess how much room its states need. Where the guess is too small, a larger model takes over.
inline FaultId outgrowth(std::uint32_t subject) { return FaultId{(1U << 31U) + subject}; }
// What the model has no semantics for, such as a missing native method. The checks are inconclusive.
inline FaultId unsupported_step(std::uint32_t reason) { return FaultId{(3U << 30U) + reason}; }
inline bool is_unsupported(FaultId fault) { return fault >= unsupported_step(0); }
inline std::uint32_t reason_of_unsupported(FaultId fault) { return static_cast<std::uint32_t>(fault) - (3U << 30U); }
inline bool is_outgrowth(FaultId fault) { return fault > overlong_step && !is_unsupported(fault); }
inline std::uint32_t subject_of_outgrowth(FaultId fault) { return static_cast<std::uint32_t>(fault) - (1U << 31U); }

// A step that goes wrong. If the fault is fatal, it leads to no state.
struct FailedStep {
  std::uint32_t source;
  Label label;
  FaultId fault;
  bool is_fatal;
};

// The steps from a batch of states. An Explorer fills it, one source after another.
class Successors {
 public:
  explicit Successors(std::size_t state_words)
      : state_words_(state_words), batch_size_(std::clamp<std::size_t>(4096 / state_words, 16, 512)) {}

  // Enough to keep the memory system busy, and few enough to stay in the first-level cache.
  [[nodiscard]] std::size_t batch_size() const { return batch_size_; }

  void clear() {
    size_ = 0;
    ends_.clear();
    failures_.clear();
    doubtful_.clear();
    reduced_ = 0;
  }

  // Makes room to write `count` more steps through words() and labels(), after those that have been `written`.
  void make_room(std::size_t count, std::size_t written = 0) {
    written = std::max(written, size_);
    if (written + count > capacity_) reallocate((2 * written) + count + batch_size_, written);
  }
  [[nodiscard]] Word* words() { return words_.get(); }
  [[nodiscard]] Label* labels() { return labels_.get(); }
  void add_failure(Label label, FaultId fault, bool is_fatal = true) {
    failures_.push_back({static_cast<std::uint32_t>(ends_.size()), label, fault, is_fatal});
  }
  [[nodiscard]] bool has_failed() const { return !failures_.empty() && failures_.back().source == ends_.size(); }
  // The current source has only an ample set of its steps. If it is doubtful, it may lie on a cycle of such states.
  void note_ample(bool is_doubtful) {
    ++reduced_;
    if (is_doubtful) doubtful_.push_back(static_cast<std::uint32_t>(ends_.size()));
  }
  // Closes the current source: there are now `size` steps in all.
  void end_source(std::size_t size) {
    size_ = size;
    ends_.push_back(static_cast<std::uint32_t>(size));
  }

  [[nodiscard]] bool full() const { return size_ >= batch_size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t sources() const { return ends_.size(); }
  [[nodiscard]] std::size_t begin_of(std::size_t source) const { return source == 0 ? 0 : ends_[source - 1]; }
  [[nodiscard]] std::size_t end_of(std::size_t source) const { return ends_[source]; }
  [[nodiscard]] StateView states() const { return {words_.get(), size_ * state_words_}; }
  [[nodiscard]] StateView state(std::size_t step) const { return {&words_[step * state_words_], state_words_}; }
  [[nodiscard]] Label label(std::size_t step) const { return labels_[step]; }
  [[nodiscard]] std::span<const FailedStep> failures() const { return failures_; }
  [[nodiscard]] std::span<const std::uint32_t> doubtful() const { return doubtful_; }
  [[nodiscard]] std::size_t reduced() const { return reduced_; }

 private:
  void reallocate(std::size_t capacity, std::size_t written);

  std::size_t state_words_;
  std::size_t batch_size_;
  std::size_t reduced_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  // Not vectors: room is made for the worst case, and must cost nothing until it is written.
  std::unique_ptr<Word[]> words_;    // NOLINT(modernize-avoid-c-arrays)
  std::unique_ptr<Label[]> labels_;  // NOLINT(modernize-avoid-c-arrays)
  std::vector<std::uint32_t> ends_;
  std::vector<FailedStep> failures_;
  std::vector<std::uint32_t> doubtful_;
};

}  // namespace hanrei::engine

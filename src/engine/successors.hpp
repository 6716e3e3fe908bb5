#pragma once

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

// A step that goes wrong, and so leads to no state.
struct FailedStep {
  std::uint32_t source;
  Label label;
  FaultId fault;
};

// The steps from a batch of states. An Explorer fills it, one source after another.
class Successors {
 public:
  // Enough to keep the memory system busy, and few enough to stay in the first-level cache.
  static constexpr std::size_t batch_size = 512;

  explicit Successors(std::size_t state_words) : state_words_(state_words) {}

  void clear() {
    size_ = 0;
    ends_.clear();
    failures_.clear();
  }

  // Makes room to write `count` more steps through words() and labels().
  void make_room(std::size_t count) {
    if (size_ + count > capacity_) reallocate(size_ + count + batch_size);
  }
  [[nodiscard]] Word* words() { return words_.get(); }
  [[nodiscard]] Label* labels() { return labels_.get(); }
  void add_failure(Label label, FaultId fault) {
    failures_.push_back({static_cast<std::uint32_t>(ends_.size()), label, fault});
  }
  // Closes the current source: there are now `size` steps in all.
  void end_source(std::size_t size) {
    size_ = size;
    ends_.push_back(static_cast<std::uint32_t>(size));
  }

  [[nodiscard]] bool full() const { return size_ >= batch_size; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t sources() const { return ends_.size(); }
  [[nodiscard]] std::size_t begin_of(std::size_t source) const { return source == 0 ? 0 : ends_[source - 1]; }
  [[nodiscard]] std::size_t end_of(std::size_t source) const { return ends_[source]; }
  [[nodiscard]] StateView states() const { return {words_.get(), size_ * state_words_}; }
  [[nodiscard]] StateView state(std::size_t step) const { return {&words_[step * state_words_], state_words_}; }
  [[nodiscard]] Label label(std::size_t step) const { return labels_[step]; }
  [[nodiscard]] std::span<const FailedStep> failures() const { return failures_; }

 private:
  void reallocate(std::size_t capacity);

  std::size_t state_words_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  // Not vectors: room is made for the worst case, and must cost nothing until it is written.
  std::unique_ptr<Word[]> words_;    // NOLINT(modernize-avoid-c-arrays)
  std::unique_ptr<Label[]> labels_;  // NOLINT(modernize-avoid-c-arrays)
  std::vector<std::uint32_t> ends_;
  std::vector<FailedStep> failures_;
};

}  // namespace hanrei::engine

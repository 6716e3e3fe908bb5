#include "guarded/explorer.hpp"

#include "guarded/composition.hpp"
#include "guarded/held_states.hpp"
#include "guarded/interpreter.hpp"

namespace hanrei::guarded {
namespace {

using engine::StateView;
using engine::Successors;
using engine::Truth;
using engine::Word;

class alignas(64) GuardedExplorer final : public engine::Explorer {
 public:
  GuardedExplorer(const Bytecode& bytecode, const std::atomic<const NativeCode*>* native)
      : bytecode_(bytecode),
        words_(bytecode.state_words),
        room_(bytecode.effort.steps + 2),  // for a step that is begun and fails, and for a holder that is blocked
        most_sources_(1 + (statements_per_batch / (bytecode.effort.statements + 1))),
        native_(native),
        interpreter_(bytecode),
        failures_(bytecode.sites),
        padded_marks_(bytecode.marks + (2 * padding)),
        marks_(&padded_marks_[padding]),
        source_(words_) {}

  void expand(StateView states, Successors& out) override { expand(states, out, std::nullopt); }
  void expand_ample(StateView states, Successors& out) override { expand(states, out, bytecode_.ample); }

  void evaluate(engine::PredicateId predicate, StateView states, std::span<Truth> out) override {
    const std::uint32_t routine = bytecode_.predicates[static_cast<std::size_t>(predicate)];
    refresh_code();
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool holds = run(routine, &states[i * words_], nullptr, nullptr, 0) != 0;
      out[i] = !failures_.sites().empty() ? Truth::undefined : holds ? Truth::yes : Truth::no;
      failures_.clear();
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {marks_, bytecode_.marks}; }

 private:
  // Marks are written all the time, and must not share a cache line with another thread's data.
  static constexpr std::size_t padding = 64;
  // Limits are checked between batches, so a batch must end soon even if it yields few steps.
  static constexpr std::size_t statements_per_batch = 1U << 20U;
  // Up to this many held states in one step are followed without looking for repeats.
  static constexpr std::size_t most_unrecorded = 512;

  void refresh_code() {
    const NativeCode* code = native_ == nullptr ? nullptr : native_->load(std::memory_order_acquire);
    compiled_ = code == nullptr ? nullptr : code->routines.data();
  }

  std::size_t run(std::uint32_t routine, const Word* source, Word* words, Label* labels, std::size_t count) {
    return compiled_ != nullptr ? compiled_[routine](source, words, labels, count, marks_, &failures_)
                                : interpreter_.run(routine, source, words, labels, count, marks_, failures_);
  }

  void expand(StateView states, Successors& out, std::optional<std::uint32_t> ample) {
    refresh_code();
    states = states.first(std::min(states.size(), most_sources_ * words_));
    out.clear();
    out.make_room(out.batch_size() + room_);
    was_slow_ = false;
    for (std::size_t at = 0; at < states.size() && !out.full() && !was_slow_; at += words_) {
      const std::size_t begin = out.size();
      std::size_t end = begin;
      marks_[busy_mark] = 0;
      if (ample) end = take_steps(*ample, &states[at], out);
      if (end > begin) {
        out.note_ample(marks_[busy_mark] == doubtfully_ample);
      } else {
        end = take_steps(bytecode_.steps, &states[at], out);
      }
      if (end == begin && bytecode_.last_resort && !out.has_failed() && failures_.sites().empty())
        end = take_steps(*bytecode_.last_resort, &states[at], out);
      for (const std::uint32_t number : failures_.sites()) {
        const Site& site = bytecode_.sites[number];
        if (site.fault) out.add_failure(site.label, *site.fault, site.is_fatal);
      }
      failures_.clear();
      out.end_source(end);
    }
  }

  // Writes the steps after those that `out` has, and returns how many there are in all.
  [[gnu::always_inline]] std::size_t take_steps(std::uint32_t routine, const Word* source, Successors& out) {
    const std::size_t end = run(routine, source, out.words(), out.labels(), out.size());
    if (bytecode_.resume.empty()) return end;
    std::uint32_t all_labels = 0;
    for (std::size_t step = out.size(); step < end; ++step) all_labels |= static_cast<std::uint32_t>(out.label(step));
    return holder_of(Label{all_labels}) ? follow_holders(routine, source, out, end) : end;
  }

  // Takes the held states out of the steps from `begin` to `end`, and returns the new end.
  template <typename Hold>
  std::size_t sift(Successors& out, std::size_t begin, std::size_t end, std::optional<Label> first, const Hold& hold) {
    std::size_t kept = begin;
    for (std::size_t step = begin; step < end; ++step) {
      const Label label = first.value_or(without_holder(out.label(step)));
      if (const auto holder = holder_of(out.label(step))) {
        hold(*holder, label, out.state(step));
        continue;
      }
      if (kept != step) std::ranges::copy(out.state(step), out.words() + (kept * words_));
      out.labels()[kept++] = label;
    }
    return kept;
  }

  // Adds the steps of the holder, or the state itself if it has none. Says whether the step can end here.
  template <typename Hold>
  bool resume(std::uint32_t holder, Label first, StateView state, Successors& out, std::size_t& end, const Hold& hold) {
    out.make_room(out.batch_size() + room_, end);
    const std::size_t begin = end;
    const std::uint64_t reports = failures_.fatal_reports();
    end = run(bytecode_.resume[holder], state.data(), out.words(), out.labels(), begin);
    const bool failed = failures_.fatal_reports() != reports;
    if (end == begin && !failed) {
      std::ranges::copy(state, out.words() + (end * words_));
      out.labels()[end++] = first;
      return true;
    }
    end = sift(out, begin, end, first, hold);
    return end > begin || failed;
  }

  std::size_t follow_holders(std::uint32_t routine, const Word* source, Successors& out, std::size_t end) {
    const auto push = [&](std::uint32_t holder, Label first, StateView state) {
      waiting_.emplace_back(holder, first);
      waiting_states_.insert(waiting_states_.end(), state.begin(), state.end());
    };
    waiting_.clear();
    waiting_states_.clear();
    end = sift(out, out.size(), end, std::nullopt, push);
    for (std::size_t followed = 0; !waiting_.empty(); ++followed) {
      if (followed == most_unrecorded) return follow_holders_with_care(routine, source, out);
      const auto [holder, first] = waiting_.back();
      std::ranges::copy(StateView(waiting_states_).last(words_), source_.begin());
      waiting_.pop_back();
      waiting_states_.resize(waiting_states_.size() - words_);
      resume(holder, first, source_, out, end, push);
    }
    return end;
  }

  std::size_t follow_holders_with_care(std::uint32_t routine, const Word* source, Successors& out) {
    was_slow_ = true;
    HeldStates held;
    std::vector<Label> firsts;
    const auto add = [&](std::uint32_t holder, Label first, StateView state) {
      if (held.add(holder, state)) firsts.push_back(first);
    };
    marks_[busy_mark] = 0;
    std::size_t end = sift(out, out.size(), run(routine, source, out.words(), out.labels(), out.size()), {}, add);
    const auto obstacle = held.follow([&](std::size_t number, std::uint32_t holder, StateView state) {
      return resume(holder, firsts[number], state, out, end, add);
    });
    if (obstacle) out.add_failure(firsts[obstacle->state], obstacle->fault);
    return end;
  }

  const Bytecode& bytecode_;
  std::size_t words_;
  std::size_t room_;
  std::size_t most_sources_;
  const std::atomic<const NativeCode*>* native_;
  const NativeRoutine* compiled_ = nullptr;
  Interpreter interpreter_;
  FailureList failures_;
  std::vector<std::uint8_t> padded_marks_;
  std::uint8_t* marks_;
  engine::State source_;
  std::vector<std::pair<std::uint32_t, Label>> waiting_;
  engine::State waiting_states_;
  bool was_slow_ = false;
};

}  // namespace

std::unique_ptr<engine::Explorer> make_explorer(const Bytecode& bytecode,
                                                const std::atomic<const NativeCode*>* native) {
  return std::make_unique<GuardedExplorer>(bytecode, native);
}

}  // namespace hanrei::guarded

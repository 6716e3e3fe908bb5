#include "engine/refinement/twins.hpp"

#include <array>

namespace hanrei::engine {

class Twins::TwinExplorer final : public Explorer {
 public:
  TwinExplorer(const Twins& twins, Speed speed)
      : twins_(twins),
        inner_(twins.process_.model->explorer(speed)),
        guide_(twins.words_),
        other_(twins.words_),
        words_(twins.state_words()),
        firsts_(std::size_t{2} + std::ranges::max(visible_events(twins.process_))) {}

  void expand(StateView states, Successors& out) override {
    out.clear();
    for (; !states.empty() && !out.full(); states = states.subspan(words_)) {
      const std::size_t bits = twins_.process_.model->state_bits();
      const std::array<Word, 2> halves{states[0] & ((Word{1} << (bits % 64)) - 1), states[0] >> (bits % 64)};
      const StateView pair = twins_.is_narrow() ? StateView(halves) : states.first(words_);
      out.end_source(add_steps(pair.first(twins_.words_), pair.last(twins_.words_), out));
    }
  }

  void evaluate(PredicateId /*predicate*/, StateView /*states*/, std::span<Truth> out) override {
    std::ranges::fill(out, Truth::yes);
  }
  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

 private:
  // The guide's first step with an event.
  struct First {
    std::uint64_t offered = 0;  // stamps
    std::uint64_t matched = 0;
    std::size_t step = 0;
  };

  static std::vector<Event> visible_events(const Process& process) {
    std::vector<Event> events{tick};
    std::ranges::remove_copy_if(process.events, std::back_inserter(events), is_internal);
    return events;
  }

  [[nodiscard]] Event event_of(const Successors& steps, std::size_t step) const {
    return twins_.process_.events[static_cast<std::size_t>(steps.label(step))];
  }

  std::size_t add_steps(StateView guide, StateView other, Successors& out) {
    std::size_t size = out.size();
    const auto add = [&](StateView our, StateView their) {
      out.make_room(1, size);
      twins_.join(our, their, out.words() + (size * words_));
      out.labels()[size++] = Label{};
    };
    inner_->expand(guide, guide_);
    ++stamp_;
    std::size_t unmatched = 0;
    for (std::size_t step = 0; step < guide_.size(); ++step) {
      const Event event = event_of(guide_, step);
      if (is_internal(event)) {
        add(guide_.state(step), other);
        return size;
      }
      if (firsts_[event].offered == stamp_) continue;
      firsts_[event] = {stamp_, 0, step};
      ++unmatched;
    }
    const bool are_same = std::ranges::equal(guide, other);
    if (!are_same) inner_->expand(other, other_);
    const Successors& steps = are_same ? guide_ : other_;
    bool differs =
        !guide_.failures().empty() || !steps.failures().empty() || (firsts_[tick].offered == stamp_ && unmatched > 1);
    bool is_stable = true;
    for (std::size_t step = 0; step < steps.size() && !differs; ++step) {
      const Event event = event_of(steps, step);
      is_stable &= !is_internal(event);
      differs = !is_internal(event) && firsts_[event].offered != stamp_;
      if (!is_internal(event) && std::exchange(firsts_[event].matched, stamp_) != stamp_) --unmatched;
      if (!differs) add(is_internal(event) ? guide : guide_.state(firsts_[event].step), steps.state(step));
    }
    if (differs || (is_stable && unmatched > 0)) out.add_failure({}, {});
    return size;
  }

  const Twins& twins_;
  std::unique_ptr<Explorer> inner_;
  Successors guide_;
  Successors other_;
  std::size_t words_;
  std::vector<First> firsts_;  // by event
  std::uint64_t stamp_ = 0;
};

void Twins::join(StateView guide, StateView other, Word* pair) const {
  if (is_narrow()) {
    *pair = guide[0] | (other[0] << process_.model->state_bits());
  } else {
    std::ranges::copy(other, std::ranges::copy(guide, pair).out);
  }
}

std::vector<State> Twins::initial_states() const {
  const State start = process_.model->initial_states().front();
  State pair(state_words());
  join(start, start, pair.data());
  return {pair};
}

std::unique_ptr<Explorer> Twins::explorer(Speed speed) const { return std::make_unique<TwinExplorer>(*this, speed); }

}  // namespace hanrei::engine

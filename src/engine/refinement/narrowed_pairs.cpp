#include "engine/refinement/narrowed_pairs.hpp"

namespace hanrei::engine {

class NarrowedPairs::Filter final : public Explorer {
 public:
  Filter(const NarrowedPairs& owner, Speed speed)
      : owner_(owner), words_(owner.state_words()), inner_(owner.pairs_.explorer(speed)), steps_(words_ - 1) {}

  void expand(StateView states, Successors& out) override {
    strip(states.first(std::min(states.size(), ((2 * steps_.sources()) + 16) * words_)));
    inner_->expand(sources_, steps_);
    out.clear();
    out.make_room(steps_.size());
    std::size_t size = 0;
    std::span<const FailedStep> failures = steps_.failures();
    for (std::size_t number = 0; number < steps_.sources(); ++number) {
      const StateView source = states.subspan(number * words_, words_);
      for (; !failures.empty() && failures[0].source == number; failures = failures.subspan(1)) {
        const bool counts = this->counts(failures[0], source);
        out.add_failure(failures[0].label, counts ? failures[0].fault : excluded_step, counts && failures[0].is_fatal);
      }
      for (std::size_t step = steps_.begin_of(number); step < steps_.end_of(number); ++step) {
        const Word passed = owner_.after(source, steps_.label(step));
        if (passed == avoided) {
          out.add_failure(steps_.label(step), excluded_step, false);
          continue;
        }
        if (passed == owner_.all_passed() && !owner_.was_passed_) owner_.was_passed_ = true;
        *std::ranges::copy(steps_.state(step), out.words() + (size * words_)).out = passed;
        out.labels()[size++] = steps_.label(step);
      }
      out.end_source(size);
    }
  }

  // The only predicate is that of being at rest.
  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    strip(states);
    inner_->evaluate(predicate, sources_, out);
    for (std::size_t i = 0; i < states.size() / words_; ++i) {
      if (!owner_.has_passed(states.subspan(i * words_, words_))) out[i] = Truth::yes;
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

 private:
  // An error in evaluation always does.
  [[nodiscard]] bool counts(const FailedStep& failure, StateView source) const {
    if (failure.fault == Pairs::refusal) return owner_.has_passed(source);
    return failure.fault != Pairs::forbidden_event || owner_.after(source, failure.label) == owner_.all_passed();
  }

  void strip(StateView states) {
    sources_.clear();
    for (; !states.empty(); states = states.subspan(words_))
      std::ranges::copy(states.first(words_ - 1), std::back_inserter(sources_));
  }

  const NarrowedPairs& owner_;
  std::size_t words_;
  std::unique_ptr<Explorer> inner_;
  Successors steps_;
  State sources_;
};

NarrowedPairs::NarrowedPairs(const Pairs& pairs, const Process& process, ProcessSource& source,
                             const ProcessClaim& claim)
    : pairs_(pairs), passed_count_(claim.passed.size()) {
  met_.reserve(process.events.size());
  for (const Event event : process.events) {
    const auto meets = [&](PredicateId condition) { return source.meets(event, condition); };
    Word met = std::ranges::any_of(claim.avoided, meets) ? avoided : 0;
    for (std::size_t i = 0; i < passed_count_; ++i) met |= meets(claim.passed[i]) ? Word{1} << i : 0;
    met_.push_back(met);
  }
}

std::vector<State> NarrowedPairs::initial_states() const {
  State start = pairs_.initial_states().front();
  start.push_back(0);
  return {start};
}

std::unique_ptr<Explorer> NarrowedPairs::explorer(Speed speed) const { return std::make_unique<Filter>(*this, speed); }

}  // namespace hanrei::engine
